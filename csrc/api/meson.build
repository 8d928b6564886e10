sources += files('predict.c', 'registry.c', 'resolve.c', 'settings.c', 'status.c')
