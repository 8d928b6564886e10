sources += files('laws.c', 'outcome.c')
