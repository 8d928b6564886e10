/* Entry points for Fortran callers that use no module: lower case, a trailing underscore, every
 * argument by reference, and string lengths appended by value. Structs become double precision
 * arrays, whose indices collml.inc names. */
#ifndef COLLML_BINDINGS_FORTRAN77_H
#define COLLML_BINDINGS_FORTRAN77_H

#include "api/checks.h"

#include <math.h>
#include <stddef.h>

/* An integer that an array holds as a real; -1, which is valid nowhere, if it is not one. */
static inline int whole(double value) {
    return within(value, 0, 1000) && value == floor(value) ? (int)value : -1;
}

static inline void write_text(const char *text, char *to, size_t length) {
    const size_t size = text ? strlen(text) : 0;
    for (size_t i = 0; i < length; i++) {
        to[i] = (char)(i < size ? text[i] : ' ');
    }
}

#endif
