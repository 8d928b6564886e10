/* The build names the table with COLLML_KERNELS. */
#include "emulator/kernels.h"

#include "emulator/assemble.h"
#include "emulator/features.h"
#include "emulator/members.h"

static void describe(const collml_emulator_model *model, int count, const collml_impact *impacts,
                     collml_block *block) {
    describe_block(model, count, impacts, block);
}

static void members(const collml_emulator_model *model, int count, unsigned wanted,
                    collml_block *block) {
    evaluate_members(model, count, wanted, block);
}

static void assemble(const collml_emulator_model *model, int count, const collml_impact *impacts,
                     const double *draws, unsigned wanted, const collml_block *block,
                     collml_answer *out) {
    assemble_block(model, count, impacts, draws, wanted, block, out);
}

/* A lone impact gets a copy of the same code without its loops. */
static void evaluate(const void *model, int count, const collml_impact *impacts,
                     const double *draws, unsigned wanted, collml_answer *out) {
    ALIGNED collml_block block;
    if (count == 1) {
        describe_block(model, 1, impacts, &block);
        evaluate_members(model, 1, wanted, &block);
        assemble_block(model, 1, impacts, draws, wanted, &block, out);
    } else {
        describe(model, count, impacts, &block);
        members(model, count, wanted, &block);
        assemble(model, count, impacts, draws, wanted, &block, out);
    }
}

const collml_kernels COLLML_KERNELS = {describe, members, assemble, evaluate};
