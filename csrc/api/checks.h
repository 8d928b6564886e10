/* Range tests for arguments. A NaN fails them without raising a floating-point trap. */
#ifndef COLLML_API_CHECKS_H
#define COLLML_API_CHECKS_H

#include "collml.h"

#include <stdint.h>
#include <string.h>

/* The bits are tested because compilers may turn a quiet comparison into a signalling one. */
static inline int within(double value, double low, double high) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits << 1 <= UINT64_C(0x7ff) << 53 && value >= low && value <= high;
}

static inline int valid_draw(double draw) {
    return within(draw, 0, 1) && draw < 1;
}

/* An error outranks a warning, and an earlier error a later one. */
static inline int worse_status(int so_far, int next) {
    return so_far < 0 || next == COLLML_OK ? so_far : next;
}

/* Limits that keep products of a host's numbers finite and normal. */
#define SMALLEST_MAGNITUDE 1e-50
#define LARGEST_MAGNITUDE 1e50

int collml_check_settings(const collml_settings *settings);

#endif
