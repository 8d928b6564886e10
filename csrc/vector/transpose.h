/* Turns rows into columns, between kernels that run their lanes in different directions. */
#ifndef COLLML_VECTOR_TRANSPOSE_H
#define COLLML_VECTOR_TRANSPOSE_H

#include "vector/lanes.h"

/* Interleaves the first halves of two vectors, or their second halves. */
INLINE lanes interleave(lanes a, lanes b, int half) {
#if LANES == 16
    const lane_bits lane = lane_numbers();
    return _mm512_permutex2var_ps(a, (__m512i)((lane >> 1) + (lane & 1) * 16 + half * 8), b);
#elif LANES == 8
    const lanes low = _mm256_unpacklo_ps(a, b);
    const lanes high = _mm256_unpackhi_ps(a, b);
    return half ? _mm256_permute2f128_ps(low, high, 0x31) : _mm256_permute2f128_ps(low, high, 0x20);
#else
    return half ? (lanes){a[2], b[2], a[3], b[3]} : (lanes){a[0], b[0], a[1], b[1]};
#endif
}

/* In place, for LANES vectors. */
INLINE void transpose(lanes *tile) {
    UNROLL
    for (int span = 1; span < LANES; span *= 2) {
        lanes next[LANES];
        UNROLL
        for (int k = 0; k < LANES; k++) {
            next[k] = interleave(tile[k / 2], tile[k / 2 + LANES / 2], k % 2);
        }
        UNROLL
        for (int k = 0; k < LANES; k++) {
            tile[k] = next[k];
        }
    }
}

#endif
