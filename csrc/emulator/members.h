/* The learned members, one impact at a time, with neurons or basis points across the lanes. */
#ifndef COLLML_EMULATOR_MEMBERS_H
#define COLLML_EMULATOR_MEMBERS_H

#include "emulator/emulator.h"
#include "vector/gaussians.h"

/* Zero below 0, a parabola up to 1, then a straight line. */
INLINE lanes activate(lanes x) {
    const lanes slope = lanes_clamp(x, 0, 1);
    return slope * fused(slope, splat(-0.5F), x);
}

/* Sums that fit in registers at once. */
enum {
    MOST_SUMS = 12
};

/* One layer for `rows` (1 or 2) impacts, which then share the loads of the weights. Input i of
 * row r is x[i * stride + r * next]. Even and odd inputs are summed apart, to halve the latency. */
INLINE void dense(const float *weights, ptrdiff_t inputs, ptrdiff_t width, ptrdiff_t rows,
                  const float *x, ptrdiff_t stride, ptrdiff_t next, float *y) {
    ptrdiff_t tile = MOST_SUMS / 2 / rows;
    while (width / LANES % tile != 0) {
        tile--;
    }
    for (ptrdiff_t start = 0; start < width; start += tile * LANES) {
        lanes sums[2][2][MOST_SUMS / 2];
        UNROLL
        for (ptrdiff_t v = 0; v < tile; v++) {
            sums[0][0][v] = sums[1][0][v] = load(&weights[inputs * width + start + v * LANES]);
            sums[0][1][v] = sums[1][1][v] = splat(0);
        }
        for (ptrdiff_t even = 0; even < inputs; even += 2) {
            UNROLL
            for (ptrdiff_t k = 0; k < 2 * tile; k++) {
                const ptrdiff_t i = even + k / tile;
                const ptrdiff_t v = k % tile;
                const lanes weight = in_register(load(&weights[i * width + start + v * LANES]));
                UNROLL
                for (ptrdiff_t r = 0; r < rows; r++) {
                    lanes *sum = &sums[r][k / tile % 2][v];
                    *sum = in_register(fused(weight, splat(x[i * stride + r * next]), *sum));
                }
            }
        }
        UNROLL
        for (ptrdiff_t k = 0; k < rows * tile; k++) {
            const lanes sum = sums[k / tile][0][k % tile] + sums[k / tile][1][k % tile];
            store(&y[k / tile * width + start + k % tile * LANES],
                  width == COLLML_WIDTH ? activate(sum) : sum);
        }
    }
}

/* An odd count is rounded up; the block has a spare column for that. */
INLINE void layer(const float *weights, ptrdiff_t inputs, ptrdiff_t width, int count,
                  const float *x, ptrdiff_t stride, ptrdiff_t next, float *y) {
    if (count == 1) {
        dense(weights, inputs, width, 1, x, stride, next, y);
        return;
    }
    for (ptrdiff_t i = 0; i < count; i += 2) {
        dense(weights, inputs, width, 2, &x[i * next], stride, next, &y[i * width]);
    }
}

INLINE void evaluate_members(const collml_emulator_model *model, int count, collml_block *block) {
    ALIGNED float hidden[2][COLLML_BLOCK * COLLML_WIDTH];
    ALIGNED float last[COLLML_BLOCK][COLLML_GROUP];
    const float *held = (const float *)block->held;
    layer((const float *)model->first_layer, COLLML_FEATURES, COLLML_WIDTH, count, held,
          COLLML_BLOCK, 1, hidden[0]);
    for (int i = 0; i < count; i++) {
        sum_gaussians(&model->process, COLLML_MAX_PLACE, 1, &held[i], COLLML_BLOCK,
                      &block->outputs[COLLML_FAMILIARITY][i]);
    }
    for (int depth = 0; depth < 2; depth++) {
        layer((const float *)model->middle_layers[depth], COLLML_WIDTH, COLLML_WIDTH, count,
              hidden[depth], 1, COLLML_WIDTH, hidden[1 - depth]);
    }
    layer((const float *)model->last_layer, COLLML_WIDTH, COLLML_GROUP, count, hidden[0], 1,
          COLLML_WIDTH, (float *)last);
    /* All rows are gathered first, so that the forest's branches wait for no store. */
    collml_feature features[COLLML_BLOCK][COLLML_FEATURES];
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < COLLML_FEATURES; k++) {
            features[i][k].fvalue = block->held[k][i];
        }
    }
    for (int i = 0; i < count; i++) {
        block->outputs[COLLML_LOG_SIGMA][i] = 0;
        model->forest(features[i], &block->outputs[COLLML_LOG_SIGMA][i]);
        for (int k = 0; k < COLLML_NETWORK_OUTPUTS; k++) {
            block->outputs[k][i] = last[i][k];
        }
    }
}

#endif
