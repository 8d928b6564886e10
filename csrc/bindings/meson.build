sources += files('fortran77.c')
