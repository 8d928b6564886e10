fortran_sources = files('collml.f90', 'collml.inc', 'collml_mercury.for')
