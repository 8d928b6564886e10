/* The learned members, with neurons or inducing points across the lanes. */
#ifndef COLLML_EMULATOR_MEMBERS_H
#define COLLML_EMULATOR_MEMBERS_H

#include "emulator/kernels.h"
#include "vector/dense.h"

#define WATER_OUTPUTS (COLLML_WANT(COLLML_OUT_WATER_LARGEST) | COLLML_WANT(COLLML_OUT_WATER_SECOND))
#define ERROR_OUTPUTS (COLLML_WANT(COLLML_OUT_XI_SIGMA) | COLLML_WANT(COLLML_OUT_XI_BRANCH_SIGMA))

/* Below the first familiarity the law takes over wholly, and at the second not at all. */
#define FAMILIAR_TRUST 0.05F, 0.5F
#define FAMILIAR_NOVELTY 0.8F, 0.0F

typedef float neurons[COLLML_MAX_WIDTH];

/* Adds a network's outputs, times each impact's share, for the impacts whose share is not 0.
 * `most` is the most impacts that there can be: 1 or COLLML_BLOCK. */
INLINE void add_network(const collml_network *network, int most, int count, const float *shares,
                        const collml_block *block, float (*sums)[COLLML_GROUP]) {
    int rows[COLLML_BLOCK];
    int used = 0;
    for (int i = 0; i < count; i++) {
        rows[used] = i;
        used += shares[i] > 0;
    }
    if (used == 0) {
        return;
    }
    const int padded = most == 1 ? 1 : (used + ABREAST - 1) / ABREAST * ABREAST;
    const float *x[COLLML_BLOCK];
    for (int i = 0; i < padded; i++) {
        x[i] = &block->held[rows[i < used ? i : 0]][0].fvalue;
    }
    ALIGNED neurons hidden[2][COLLML_BLOCK];
    dense_layer layer = {network->weights, 0, 0, 0};
    for (int depth = 0; depth < network->layers; depth++) {
        layer.inputs = network->sizes[depth];
        layer.width = network->sizes[depth + 1];
        layer.activated = depth + 1 < network->layers;
        dense(layer, padded, x, hidden[depth % 2]);
        for (int i = 0; i < padded; i++) {
            x[i] = hidden[depth % 2][i];
        }
        layer.weights += (layer.inputs + 1) * layer.width;
    }
    for (int i = 0; i < used; i++) {
        for (int lane = 0; lane < COLLML_GROUP; lane += LANES) {
            float *sum = &sums[rows[i]][lane];
            store(sum, fused(load(&x[i][lane]), splat(shares[rows[i]]), load(sum)));
        }
    }
}

static void add_for_one(const collml_network *network, const float *shares,
                        const collml_block *block, float (*sums)[COLLML_GROUP]) {
    add_network(network, 1, 1, shares, block, sums);
}

static void add_for_many(const collml_network *network, int count, const float *shares,
                         const collml_block *block, float (*sums)[COLLML_GROUP]) {
    add_network(network, COLLML_BLOCK, count, shares, block, sums);
}

INLINE void add_outputs(const collml_network *network, int count, const float *shares,
                        const collml_block *block, float (*sums)[COLLML_GROUP]) {
    if (count > 1) {
        add_for_many(network, count, shares, block, sums);
    } else if (shares[0] > 0) {
        add_for_one(network, shares, block, sums);
    }
}

/* An impact that the law alone decides needs no network. */
INLINE void evaluate_networks(const collml_emulator_model *model, int count, unsigned wanted,
                              collml_block *block) {
    ALIGNED float slow[COLLML_BLOCK];
    ALIGNED float fast[COLLML_BLOCK];
    ALIGNED float wet[COLLML_BLOCK];
    for (int lane = 0; lane < count; lane += LANES) {
        const lane_bits trusted = load(&block->trust[lane]) > 0;
        const lanes water = load(&block->features[COLLML_F_WATER_TARGET][lane]) +
                            load(&block->features[COLLML_F_WATER_IMPACTOR][lane]);
        store(&slow[lane], choose(trusted, 1 - load(&block->fast[lane]), splat(0)));
        store(&fast[lane], choose(trusted, load(&block->fast[lane]), splat(0)));
        store(&wet[lane], choose(trusted & (water > 0), splat(1), splat(0)));
    }
    memset(block->outputs, 0, (size_t)count * sizeof block->outputs[0]);
    add_outputs(&model->slow, count, slow, block, block->outputs);
    add_outputs(&model->fast, count, fast, block, block->outputs);
    if (wanted & WATER_OUTPUTS) {
        memset(block->water, 0, (size_t)count * sizeof block->water[0]);
        if (model->water.layers > 0) {
            add_outputs(&model->water, count, wet, block, block->water);
        }
    }
}

INLINE void process_kernel(const collml_emulator_model *model, const collml_block *block, int row,
                           float *kernel) {
    enum { VECTORS = COLLML_INDUCING_POINTS / LANES };
    const collml_process *process = &model->process;
    lanes exponents[VECTORS] = {{0}};
    for (ptrdiff_t d = 0; d < COLLML_F_OWN + model->own_count - COLLML_F_LOG_MASS; d++) {
        const lanes at = splat(block->features[COLLML_F_LOG_MASS + d][row] * process->scale[d]);
        UNROLL
        for (ptrdiff_t v = 0; v < VECTORS; v++) {
            const lanes apart = at - load(&process->points[d * COLLML_INDUCING_POINTS + v * LANES]);
            exponents[v] = fused(-apart, apart, exponents[v]);
        }
    }
    UNROLL
    for (ptrdiff_t v = 0; v < VECTORS; v++) {
        store(&kernel[v * LANES], lanes_exp(exponents[v]));
    }
}

INLINE void posterior_variances(const collml_emulator_model *model, int count,
                                collml_block *block) {
    ALIGNED neurons kernels[COLLML_BLOCK];
    ALIGNED neurons explained[COLLML_BLOCK];
    const float *x[COLLML_BLOCK];
    const int padded = count == 1 ? 1 : (count + ABREAST - 1) / ABREAST * ABREAST;
    for (int i = 0; i < count; i++) {
        process_kernel(model, block, i, kernels[i]);
    }
    for (int i = 0; i < padded; i++) {
        x[i] = kernels[i < count ? i : 0];
    }
    const dense_layer factor = {model->process.factor, COLLML_INDUCING_POINTS,
                                COLLML_INDUCING_POINTS, 0};
    dense(factor, padded, x, explained);
    for (int i = 0; i < count; i++) {
        float squares[COLLML_GROUP];
        for (int lane = 0; lane < COLLML_GROUP; lane += LANES) {
            lanes sum = splat(0);
            for (int start = 0; start < COLLML_INDUCING_POINTS; start += COLLML_GROUP) {
                const lanes part = load(&explained[i][start + lane]);
                sum = fused(part, part, sum);
            }
            store(&squares[lane], sum);
        }
        block->novelty[i] = 1 - group_sum(squares);
    }
}

/* Stands in for the Gaussian process, and also hands unfamiliar impacts to the law. */
static void apply_familiarity(const collml_emulator_model *model, int count, collml_block *block) {
    for (int i = 0; i < count; i++) {
        float point[COLLML_BASIS_DIMENSIONS];
        float familiarity[2];
        for (int d = 0; d < COLLML_BASIS_DIMENSIONS; d++) {
            point[d] = block->held[i][COLLML_F_LOG_MASS + d].fvalue;
        }
        collml_sum_gaussians(&model->familiarity, point, familiarity);
        block->trust[i] *= smooth_step(splat(familiarity[0]), FAMILIAR_TRUST)[0];
        block->novelty[i] = smooth_step(splat(familiarity[0]), FAMILIAR_NOVELTY)[0];
    }
}

INLINE void evaluate_members(const collml_emulator_model *model, int count, unsigned wanted,
                             collml_block *block) {
    memset(block->log_sigma, 0, (size_t)count * sizeof block->log_sigma[0]);
    if (model->process.points) {
        posterior_variances(model, count, block);
    } else {
        apply_familiarity(model, count, block);
    }
    evaluate_networks(model, count, wanted, block);
    if (model->forest && (wanted & ERROR_OUTPUTS)) {
        for (int i = 0; i < count; i++) {
            model->forest(block->held[i], &block->log_sigma[i]);
        }
    }
}

#endif
