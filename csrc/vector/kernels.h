/* The code that is compiled once for each kind of vector unit, from kernels.c. */
#ifndef COLLML_VECTOR_KERNELS_H
#define COLLML_VECTOR_KERNELS_H

#include "emulator/emulator.h"

typedef struct collml_kernels {
    void (*radial_basis)(const collml_radial_basis *basis, const float *place, float *outputs);
    /* The emulator's first stage, its last stage, and the whole of it. */
    void (*describe)(const collml_feature_range *range, int count, const collml_impact *impacts,
                     collml_block *block);
    void (*assemble)(collml_block *block, int count, const collml_impact *impacts,
                     const double *draws, collml_answer *out);
    void (*emulate)(const collml_emulator_model *model, int count, const collml_impact *impacts,
                    const double *draws, collml_answer *out);
} collml_kernels;

extern const collml_kernels collml_kernels_portable, collml_kernels_avx2, collml_kernels_avx512;

/* The widest that both this build and this processor have. */
static inline const collml_kernels *collml_best_kernels(void) {
#ifdef COLLML_HAVE_AVX512
    if (__builtin_cpu_supports("avx512f")) {
        return &collml_kernels_avx512;
    }
#endif
#ifdef COLLML_HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return &collml_kernels_avx2;
    }
#endif
    return &collml_kernels_portable;
}

#endif
