/* Random numbers that follow from a caller's one draw, by SplitMix64 (Steele, Lea & Flood 2014). */
#ifndef COLLML_RESOLVE_RANDOM_H
#define COLLML_RESOLVE_RANDOM_H

#include <stdint.h>
#include <string.h>

typedef uint64_t random_state;

static inline random_state random_from(double draw) {
    random_state state;
    memcpy(&state, &draw, sizeof state);
    return state;
}

/* The bits that lie `steps` further on in the sequence. */
static inline uint64_t random_bits(random_state *state, uint64_t steps) {
    uint64_t bits = *state += steps * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Strictly between 0 and 1. */
static inline double random_uniform(random_state *state) {
    return ((double)(random_bits(state, 1) >> 12) + 0.5) * 0x1p-52;
}

#endif
