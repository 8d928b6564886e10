sources += files('fortran77.c', 'fortran77_resolve.c', 'fortran77_run.c')
