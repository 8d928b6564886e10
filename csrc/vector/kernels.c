/* The build names the table with COLLML_KERNELS. */
#include "vector/kernels.h"

#include "emulator/assemble.h"
#include "emulator/features.h"
#include "emulator/members.h"

static void radial_basis(const collml_radial_basis *basis, const float *place, float *outputs) {
    sum_gaussians(basis, basis->dimensions, 2, place, 1, outputs);
}

/* The tests for a lone impact give the compiler a copy of the same code without its loops. */
static void describe(const collml_feature_range *range, int count, const collml_impact *impacts,
                     collml_block *block) {
    if (count == 1) {
        describe_block(range, 1, impacts, block);
    } else {
        describe_block(range, count, impacts, block);
    }
}

static void assemble(collml_block *block, int count, const collml_impact *impacts,
                     const double *draws, collml_answer *out) {
    if (count == 1) {
        assemble_block(block, 1, impacts, draws, out);
    } else {
        assemble_block(block, count, impacts, draws, out);
    }
}

/* A lone impact fills one lane of the first and last stage, where narrower vectors divide sooner.
 */
#if LANES == 16
#define NARROWER collml_kernels_avx2
#else
#define NARROWER COLLML_KERNELS
#endif

static void emulate(const collml_emulator_model *model, int count, const collml_impact *impacts,
                    const double *draws, collml_answer *out) {
    ALIGNED collml_block block;
    if (count == 1) {
        NARROWER.describe(&model->range, 1, impacts, &block);
        evaluate_members(model, 1, &block);
        NARROWER.assemble(&block, 1, impacts, draws, out);
    } else {
        describe(&model->range, count, impacts, &block);
        evaluate_members(model, count, &block);
        assemble(&block, count, impacts, draws, out);
    }
}

const collml_kernels COLLML_KERNELS = {radial_basis, describe, assemble, emulate};
