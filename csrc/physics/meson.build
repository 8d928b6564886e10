sources += files('ls12.c', 'radius.c')
