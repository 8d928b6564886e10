sources += files('exits.c', 'fitted.c', 'gabriel.c', 'ls12.c', 'radius.c')
