/* Kernels are compiled once for each kind of vector unit, and chosen at run time. */
#ifndef COLLML_VECTOR_UNITS_H
#define COLLML_VECTOR_UNITS_H

#define ALIGNED __attribute__((aligned(64)))

enum {
    COLLML_GROUP = 16 /* floats in the widest vector; weights come in groups of this many */
};

#ifdef COLLML_HAVE_AVX512
#define IF_AVX512(yes, no) (__builtin_cpu_supports("avx512f") ? (yes) : (no))
#else
#define IF_AVX512(yes, no) (no)
#endif

#ifdef COLLML_HAVE_AVX2
#define IF_AVX2(yes, no)                                                                           \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? (yes) : (no))
#else
#define IF_AVX2(yes, no) (no)
#endif

/* The widest that both this build and this processor have. On Arm, the portable code is NEON. */
#define COLLML_WIDEST(portable, avx2, avx512) IF_AVX512(avx512, IF_AVX2(avx2, portable))

#endif
