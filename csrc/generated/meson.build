sources += files('valencia2019.c')
