sources += files('laws.c', 'outcome.c', 'paper.c')
