sources += files('predict.c', 'registry.c', 'status.c')
