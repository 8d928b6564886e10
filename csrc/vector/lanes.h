/* Single-precision vectors as wide as the compiler's target allows. Every operation is exactly
 * rounded, so results depend on whether the target fuses multiply and add, and on nothing else. */
#ifndef COLLML_VECTOR_LANES_H
#define COLLML_VECTOR_LANES_H

#include "vector/units.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__) && defined(__FMA__)
#define LANES 8
#else
#define LANES 4
#endif

#define INLINE static inline __attribute__((always_inline))
/* Sanitizer builds define this as nothing. */
#ifndef UNROLL
#if defined(__clang__) && __clang_major__ < 17 /* which would unroll before it inlines */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 64")
#endif
#endif

typedef float lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_bits __attribute__((vector_size(4 * LANES)));

INLINE lanes splat(float value) {
    return value - (lanes){0};
}

INLINE lanes load(const float *from) {
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(float *to, lanes value) {
    memcpy(to, &value, sizeof value);
}

INLINE lane_bits lane_numbers(void) {
    static const int32_t numbers[COLLML_GROUP] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    lane_bits value;
    memcpy(&value, numbers, sizeof value);
    return value;
}

INLINE lanes choose(lane_bits mask, lanes yes, lanes no) {
    return (lanes)((mask & (lane_bits)yes) | (~mask & (lane_bits)no));
}

#if LANES > 4
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if LANES == 16
#define fused _mm512_fmadd_ps
#define lanes_min _mm512_min_ps
#define lanes_max _mm512_max_ps
#define lanes_sqrt _mm512_sqrt_ps
#define any_lane(mask) (_mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#elif LANES == 8
#define fused _mm256_fmadd_ps
#define lanes_min _mm256_min_ps
#define lanes_max _mm256_max_ps
#define lanes_sqrt _mm256_sqrt_ps
#define any_lane(mask) (_mm256_movemask_ps((__m256)(mask)) != 0)
#elif defined(__aarch64__)
#define fused(a, b, c) ((lanes)vfmaq_f32((float32x4_t)(c), (float32x4_t)(a), (float32x4_t)(b)))
#define lanes_min(a, b) ((lanes)vminq_f32((float32x4_t)(a), (float32x4_t)(b)))
#define lanes_max(a, b) ((lanes)vmaxq_f32((float32x4_t)(a), (float32x4_t)(b)))
#define lanes_sqrt(a) ((lanes)vsqrtq_f32((float32x4_t)(a)))
#define any_lane(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#else
INLINE int any_lane(lane_bits mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}

INLINE lanes fused(lanes a, lanes b, lanes c) {
#ifdef FP_FAST_FMAF
    return (lanes){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                   fmaf(a[3], b[3], c[3])};
#else
    return a * b + c;
#endif
}

INLINE lanes lanes_min(lanes a, lanes b) {
    return choose(a < b, a, b);
}

INLINE lanes lanes_max(lanes a, lanes b) {
    return choose(a > b, a, b);
}

INLINE lanes lanes_sqrt(lanes a) {
    return (lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
#endif

/* Keeps the compiler from loading the value again at each use. */
INLINE lanes in_register(lanes value) {
#if LANES > 4
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#endif
    return value;
}

INLINE lanes lanes_clamp(lanes x, float low, float high) {
    return lanes_min(lanes_max(x, splat(low)), splat(high));
}

INLINE lanes lanes_abs(lanes x) {
    return (lanes)((lane_bits)x & INT32_MAX);
}

/* slope * x + offset */
INLINE lanes line(lanes x, float slope, float offset) {
    return fused(x, splat(slope), splat(offset));
}

/* Exactly `from` at a weight of 0, and exactly `to` at 1. */
INLINE lanes mix(lanes from, lanes to, lanes weight) {
    return fused(to, weight, from * (1 - weight));
}

/* The order of additions is the same for every vector width. */
INLINE float group_sum(const float values[COLLML_GROUP]) {
    typedef float four __attribute__((vector_size(16)));
    four parts[COLLML_GROUP / 4];
    memcpy(parts, values, sizeof parts);
    const four sum = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* 0 at `from` and 1 at `to`, smooth between them and constant beyond. */
INLINE lanes smooth_step(lanes x, float from, float to) {
    const lanes t = lanes_clamp((x - from) * (1 / (to - from)), 0, 1);
    return t * t * line(t, -2, 3);
}

/* Relative error 4e-6. The argument is held to [-40, 40], which keeps products normal. */
INLINE lanes lanes_exp(lanes x) {
    const float round_to_integer = 12582912; /* 1.5 * 2^23 */
    x = lanes_clamp(x, -40, 40);
    const lanes shifted = line(x, 1.44269504F, round_to_integer);
    const lanes r = fused(shifted - round_to_integer, splat(-0.693147181F), x);
    const lanes rr = r * r;
    const lanes high = fused(line(r, 1.0F / 120, 1.0F / 24), rr, line(r, 1.0F / 6, 0.5F));
    const lanes power_of_two = (lanes)((((lane_bits)shifted + 127) & 255) << 23);
    return fused(high, rr, r + 1) * power_of_two;
}

/* For positive, normal x. Absolute error 2e-7 beyond rounding. */
INLINE lanes lanes_log(lanes x) {
    const int32_t sqrt_half = 0x3f3504f3;
    const lane_bits offset = (lane_bits)x - sqrt_half;
    const lanes exponent = __builtin_convertvector(offset >> 23, lanes);
    const lanes mantissa = (lanes)((offset & 0x007fffff) + sqrt_half);
    const lanes s = (mantissa - 1) / (mantissa + 1);
    const lanes ss = s * s;
    const lanes series = fused(line(ss, 2.0F / 7, 2.0F / 5), ss * ss, line(ss, 2.0F / 3, 2));
    return fused(series, s, exponent * 0.693147181F);
}

/* x^(-1/3) for x from 1e-15 to 1e15: a guess from the exponent's bits, good to 4%, and then two
 * steps of a third-order iteration. */
INLINE lanes lanes_inverse_cbrt(lanes x) {
    const lanes bits = __builtin_convertvector((lane_bits)x, lanes);
    lanes y = (lanes) __builtin_convertvector(line(bits, -1.0F / 3, 0x54a21d2aP0F), lane_bits);
    for (int step = 0; step < 2; step++) {
        const lanes error = fused(-(x * y), y * y, splat(1));
        y = fused(y * error, line(error, 2.0F / 9, 1.0F / 3), y);
    }
    return y;
}

#endif
