sources += files('default.c', 'valencia2019.c')
