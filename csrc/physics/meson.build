sources += files('gabriel.c', 'ls12.c', 'radius.c', 'runner.c')
