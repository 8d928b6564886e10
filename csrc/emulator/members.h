/* The learned members, with neurons or inducing points across the lanes. */
#ifndef COLLML_EMULATOR_MEMBERS_H
#define COLLML_EMULATOR_MEMBERS_H

#include "emulator/kernels.h"
#include "vector/dense.h"

#define WATER_OUTPUTS (COLLML_WANT(COLLML_OUT_WATER_LARGEST) | COLLML_WANT(COLLML_OUT_WATER_SECOND))
#define CORE_OUTPUTS (COLLML_WANT(COLLML_OUT_CORE_LARGEST) | COLLML_WANT(COLLML_OUT_CORE_SECOND))
#define ERROR_OUTPUTS (COLLML_WANT(COLLML_OUT_XI_SIGMA) | COLLML_WANT(COLLML_OUT_XI_BRANCH_SIGMA))

/* Below the first familiarity the law takes over wholly, and at the second not at all. */
#define FAMILIAR_TRUST 0.05F, 0.5F
#define FAMILIAR_NOVELTY 0.8F, 0.0F

typedef float neurons[COLLML_MAX_WIDTH];

/* Zeroes an array of one element an impact, up to the last lane that assembling will read. */
INLINE void clear_rows(void *rows, size_t size, int count) {
    memset(rows, 0, size * (size_t)(count == 1 ? 1 : (count + LANES - 1) / LANES * LANES));
}

/* Replaces each of `x`, which points to an impact's features, by a pointer to its outputs. */
INLINE void run_network(const collml_network *network, int count, const float **x,
                        neurons (*hidden)[COLLML_BLOCK]) {
    dense_layer layer = {network->weights, 0, 0, 0};
    for (int depth = 0; depth < network->layers; depth++) {
        layer.inputs = network->sizes[depth];
        layer.width = network->sizes[depth + 1];
        layer.activated = depth + 1 < network->layers;
        dense(layer, count, x, hidden[depth % 2]);
        for (int i = 0; i < count; i++) {
            x[i] = hidden[depth % 2][i];
        }
        layer.weights += (layer.inputs + 1) * layer.width;
    }
}

INLINE void add_share(const float *outputs, float share, float *sums) {
    for (int lane = 0; lane < COLLML_GROUP; lane += LANES) {
        store(&sums[lane], fused(load(&outputs[lane]), splat(share), load(&sums[lane])));
    }
}

static void add_for_one(const collml_network *network, float share, const collml_block *block,
                        float *sums) {
    ALIGNED neurons hidden[2][COLLML_BLOCK];
    const float *x = &block->held[0][0].fvalue;
    run_network(network, 1, &x, hidden);
    add_share(x, share, sums);
}

static void add_for_many(const collml_network *network, int count, const float *shares,
                         const collml_block *block, float (*sums)[COLLML_GROUP]) {
    ALIGNED neurons hidden[2][COLLML_BLOCK];
    int rows[COLLML_BLOCK] = {0};
    int used = 0;
    for (int i = 0; i < count; i++) {
        rows[used] = i;
        used += shares[i] > 0;
    }
    const float *x[COLLML_BLOCK];
    for (int i = 0; i < COLLML_BLOCK; i++) {
        x[i] = &block->held[rows[i]][0].fvalue;
    }
    run_network(network, (used + ABREAST - 1) / ABREAST * ABREAST, x, hidden);
    for (int i = 0; i < used; i++) {
        add_share(x[i], shares[rows[i]], sums[rows[i]]);
    }
}

/* Adds a network's outputs, times each impact's share, for the impacts whose share is not 0. */
INLINE void add_outputs(const collml_network *network, int count, const float *shares,
                        const collml_block *block, float (*sums)[COLLML_GROUP]) {
    if (count > 1) {
        add_for_many(network, count, shares, block, sums);
    } else if (count == 1 && shares[0] > 0) {
        add_for_one(network, shares[0], block, sums[0]);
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
    clear_rows(block->outputs, sizeof block->outputs[0], count);
    add_outputs(&model->slow, count, slow, block, block->outputs);
    add_outputs(&model->fast, count, fast, block, block->outputs);
    if (wanted & WATER_OUTPUTS) {
        clear_rows(block->water, sizeof block->water[0], count);
        if (model->water.layers > 0) {
            add_outputs(&model->water, count, wet, block, block->water);
        }
    }
}

enum {
    POINT_VECTORS = COLLML_INDUCING_POINTS / LANES
};

/* Subtracts the squared distances to the inducing points along one coordinate. */
INLINE void add_coordinate(const float *restrict points, float at, lanes *exponents) {
    UNROLL
    for (ptrdiff_t v = 0; v < POINT_VECTORS; v++) {
        const lanes apart = at - load(&points[v * LANES]);
        exponents[v] = fused(-apart, apart, exponents[v]);
    }
}

INLINE void process_kernels(const collml_emulator_model *model, int count,
                            const collml_block *block, neurons *restrict kernels) {
    const float *points = model->process.points;
    for (int row = 0; row < count; row++) {
        /* Two sums shorten the latency. */
        lanes exponents[2][POINT_VECTORS] = {{{0}}};
        UNROLL
        for (ptrdiff_t d = 0; d < COLLML_COORDINATES; d++) {
            add_coordinate(&points[d * COLLML_INDUCING_POINTS], block->scaled[d][row],
                           exponents[d % 2]);
        }
        for (int k = 0; k < model->own_count; k++) {
            const ptrdiff_t d = COLLML_COORDINATES + k;
            const float at = block->features[COLLML_F_OWN + k][row] * model->process.scale[d];
            add_coordinate(&points[d * COLLML_INDUCING_POINTS], at, exponents[0]);
        }
        UNROLL
        for (ptrdiff_t v = 0; v < POINT_VECTORS; v++) {
            store(&kernels[row][v * LANES], lanes_exp(exponents[0][v] + exponents[1][v]));
        }
    }
}

INLINE void posterior_variances(const collml_emulator_model *model, int count,
                                collml_block *block) {
    ALIGNED neurons kernels[COLLML_BLOCK];
    ALIGNED neurons explained[COLLML_BLOCK];
    const float *x[COLLML_BLOCK];
    const int padded = count == 1 ? 1 : (count + ABREAST - 1) / ABREAST * ABREAST;
    process_kernels(model, count, block, kernels);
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
    clear_rows(block->log_sigma, sizeof block->log_sigma[0], count);
    clear_rows(block->novelty, sizeof block->novelty[0], count);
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
