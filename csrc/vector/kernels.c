/* The build names the table with COLLML_KERNELS and COLLML_KERNELS_NAME. */
#include "vector/kernels.h"

#include "emulator/assemble.h"
#include "emulator/features.h"
#include "emulator/members.h"

static void radial_basis(const collml_radial_basis *basis, const float *place, float *outputs) {
    sum_gaussians(basis, basis->dimensions, 2, place, 1, outputs);
}

static void describe(const collml_feature_range *range, int count, const collml_impact *impacts,
                     collml_block *block) {
    describe_block(range, count, impacts, block);
}

static void assemble(collml_block *block, int count, const collml_impact *impacts, double draw,
                     collml_outcome *out) {
    assemble_block(block, count, impacts, draw, out);
}

static void emulate(const collml_emulator_model *model, int count, const collml_impact *impacts,
                    double draw, collml_outcome *out) {
    ALIGNED collml_block block;
    if (count == 1) { /* the same code, which the compiler frees of its loops */
        describe_block(&model->range, 1, impacts, &block);
        evaluate_members(model, 1, &block);
        assemble_block(&block, 1, impacts, draw, out);
    } else {
        describe(&model->range, count, impacts, &block);
        evaluate_members(model, count, &block);
        assemble(&block, count, impacts, draw, out);
    }
}

const collml_kernels COLLML_KERNELS = {COLLML_KERNELS_NAME, radial_basis, describe, assemble,
                                       emulate};
