/* The emulator's stages, which kernels.c compiles once for each kind of vector unit. */
#ifndef COLLML_EMULATOR_KERNELS_H
#define COLLML_EMULATOR_KERNELS_H

#include "emulator/emulator.h"

/* What passes between the stages, for up to COLLML_BLOCK impacts. */
typedef struct collml_block {
    float features[COLLML_MAX_FEATURES][COLLML_BLOCK];
    collml_feature held[COLLML_BLOCK][COLLML_MAX_FEATURES]; /* to the model's `low` and `high` */
    float scaled[COLLML_COORDINATES][COLLML_BLOCK];         /* coordinates, for the process */
    float impactor_radius[COLLML_BLOCK];                    /* over the target's, at one density */
    float trust[COLLML_BLOCK];   /* weight of the networks against the law */
    float fast[COLLML_BLOCK];    /* weight of the fast network */
    float outside[COLLML_BLOCK]; /* distance beyond the runs' ranges, in the process's lengths */
    float novelty[COLLML_BLOCK]; /* the process's posterior variance */
    float log_sigma[COLLML_BLOCK];
    float outputs[COLLML_BLOCK][COLLML_GROUP];
    float water[COLLML_BLOCK][COLLML_GROUP];
} collml_block;

typedef struct collml_kernels {
    void (*describe)(const collml_emulator_model *model, int count, const collml_impact *impacts,
                     collml_block *block);
    void (*members)(const collml_emulator_model *model, int count, unsigned wanted,
                    collml_block *block);
    void (*assemble)(const collml_emulator_model *model, int count, const collml_impact *impacts,
                     const double *draws, unsigned wanted, const collml_block *block,
                     collml_answer *out);
    collml_evaluate *evaluate; /* all three in turn */
} collml_kernels;

extern const collml_kernels collml_emulator_portable, collml_emulator_avx2, collml_emulator_avx512;

static inline const collml_kernels *collml_best_kernels(void) {
    return COLLML_WIDEST(&collml_emulator_portable, &collml_emulator_avx2, &collml_emulator_avx512);
}

#endif
