/* The run layer, for Fortran 77. */
#include "bindings/fortran77.h"
