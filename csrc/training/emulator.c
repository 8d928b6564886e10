#include "training/emulator.h"

#include "emulator/composition.h"
#include "emulator/law.h"
#include "models/outcome.h"

void collml_train_features(const collml_emulator_model *model, size_t count,
                           const collml_impact *impacts, float *features) {
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        collml_block block;
        const int size = block_size(start, count);
        collml_best_kernels()->describe(model, size, &impacts[start], &block);
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < COLLML_F_OWN + model->own_count; k++) {
                *features++ = block.held[i][k].fvalue;
            }
        }
    }
}

void collml_train_fallback_law(const collml_emulator_model *model, size_t count,
                               const collml_impact *impacts, float *outputs) {
    for (size_t start = 0; start < count; start += LANES) {
        collml_block block;
        const int size = count - start < LANES ? (int)(count - start) : LANES;
        collml_best_kernels()->describe(model, size, &impacts[start], &block);
        const forecast law = physical_law(&model->law, &block, 0);
        for (int i = 0; i < size; i++, outputs += COLLML_NET_OUTPUTS) {
            outputs[COLLML_NET_GATE] = law.gate[i];
            for (int side = 0; side < 2; side++) {
                outputs[COLLML_NET_XI + side] = law.sides[side].xi[i];
                outputs[COLLML_NET_SECOND + side] = law.sides[side].second[i];
                outputs[COLLML_NET_CORE_LARGEST + side] = law.sides[side].core_largest[i];
                outputs[COLLML_NET_CORE_SECOND + side] = law.sides[side].core_second[i];
            }
        }
    }
}

void collml_train_mixing(const collml_emulator_model *model, size_t count,
                         const collml_impact *impacts, const double *masses, collml_mixing *out) {
    for (size_t i = 0; i < count; i++) {
        collml_block block;
        const collml_impact impact = denser_first(&impacts[i]);
        collml_best_kernels()->describe(model, 1, &impact, &block);
        const double target = 1 / block.features[COLLML_F_RATIO][0];
        const double xi = masses[2 * i];
        const exposure exposed =
            exposure_of(splat((float)target), splat((float)xi), splat((float)masses[2 * i + 1]));
        out[i] = (collml_mixing){.exposure = {exposed.largest[0], exposed.second[0]},
                                 .core_unit = core_unit(&block, 0)[0],
                                 .water = {impact.water_target, impact.water_impactor}};
        collml_answer unused;
        const outcome_parts parts = balance_masses(&impact, xi, 0, &unused);
        for (int material = 0; material < COLLML_MATERIALS; material++) {
            out[i].mixed[material][0] = mixed_fraction(&impact, material, &parts);
            out[i].mixed[material][1] = impact_fraction(&impact, material, 1);
        }
    }
}

void collml_train_emulate(const collml_emulator_model *model, size_t count,
                          const collml_impact *impacts, const float *log_sigma, float *novelty,
                          collml_answer *out) {
    const collml_kernels *kernels = collml_best_kernels();
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        collml_block block;
        const int size = block_size(start, count);
        kernels->describe(model, size, &impacts[start], &block);
        kernels->members(model, size, COLLML_WANT_ALL, &block);
        memcpy(block.log_sigma, &log_sigma[start], (size_t)size * sizeof(float));
        memcpy(&novelty[start], block.novelty, (size_t)size * sizeof(float));
        kernels->assemble(model, size, &impacts[start], NULL, COLLML_WANT_ALL, &block, &out[start]);
    }
}
