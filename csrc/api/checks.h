/* Range tests for arguments. A NaN fails them without raising a floating-point trap. */
#ifndef COLLML_API_CHECKS_H
#define COLLML_API_CHECKS_H

#include "collml.h"

#include <stdint.h>
#include <string.h>

/* The bits are tested because compilers may turn a quiet comparison into a signalling one. */
static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline int within(double value, double low, double high) {
    return bits_of(value) << 1 <= UINT64_C(0x7ff) << 53 && value >= low && value <= high;
}

/* The same in one comparison where it can be: doubles that are not negative order as their bits. */
static inline int within_quickly(double value, double low, double high) {
    return __builtin_expect(
               low >= 0 && bits_of(value) - bits_of(low) <= bits_of(high) - bits_of(low), 1) ||
           within(value, low, high);
}

static inline int valid_draw(double draw) {
    return within(draw, 0, 1) && draw < 1;
}

/* An error outranks a warning, and an earlier error a later one. */
static inline int worse_status(int so_far, int next) {
    return so_far < 0 || next == COLLML_OK ? so_far : next;
}

/* By how much a body's fractions may exceed 1 together. The excess is lost, so it is only rounding.
 */
#define BODY_FRACTION_SLACK 1e-13

/* Limits that keep products of a host's numbers finite and normal. */
#define SMALLEST_MAGNITUDE 1e-50
#define LARGEST_MAGNITUDE 1e50

/* Fractions that should sum to 1 may exceed it by this much, from rounding. */
#define FRACTION_SLACK 1e-9

#endif
