#include "training/emulator.h"

#include "models/outcome.h"
#include "vector/kernels.h"

void collml_train_features(const collml_feature_range *range, size_t count,
                           const collml_impact *impacts, float *features) {
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        collml_block block;
        const int size = block_size(start, count);
        collml_best_kernels()->describe(range, size, &impacts[start], &block);
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < COLLML_FEATURES; k++) {
                *features++ = block.held[k][i];
            }
        }
    }
}

void collml_train_assemble(const collml_feature_range *range, size_t count,
                           const collml_impact *impacts, const float *outputs, collml_answer *out) {
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        collml_block block;
        const int size = block_size(start, count);
        collml_best_kernels()->describe(range, size, &impacts[start], &block);
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < COLLML_MEMBER_OUTPUTS; k++) {
                block.outputs[k][i] = *outputs++;
            }
        }
        collml_best_kernels()->assemble(&block, size, &impacts[start], NULL, &out[start]);
    }
}

void collml_train_mixed_cores(size_t count, const collml_impact *impacts, const double *xi,
                              double *cores) {
    for (size_t i = 0; i < count; i++) {
        cores[i] = collml_outcome_from_masses(&impacts[i], xi[i], 0).core_largest;
    }
}
