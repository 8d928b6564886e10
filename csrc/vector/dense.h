/* Evaluates a collml_network, with its neurons across the lanes. */
#ifndef COLLML_VECTOR_DENSE_H
#define COLLML_VECTOR_DENSE_H

#include "vector/lanes.h"
#include "vector/network.h"

#include <stddef.h>

enum {
    ABREAST = 4, /* rows that share the loads of the weights; a batch is padded to a multiple */
    CHAINS = 4,  /* inputs are summed in this many interleaved parts, which shortens the latency */
    TILE = LANES == 16 ? 3 : 2 /* vectors of a row whose sums are in registers at once */
};

/* Zero below 0, a parabola up to 1, then a straight line. */
INLINE lanes activate(lanes x) {
    const lanes slope = lanes_clamp(x, 0, 1);
    return slope * fused(slope, splat(-0.5F), x);
}

typedef struct dense_layer {
    const float *weights;
    ptrdiff_t inputs, width;
    int activated;
} dense_layer;

INLINE void add_input(const float *weights, ptrdiff_t input, ptrdiff_t vectors, ptrdiff_t rows,
                      const float *const *x, lanes *sums) {
    UNROLL
    for (ptrdiff_t v = 0; v < vectors; v++) {
        const lanes weight = load(&weights[v * LANES]);
        const lanes shared = rows > 1 ? in_register(weight) : weight;
        UNROLL
        for (ptrdiff_t r = 0; r < rows; r++) {
            lanes *sum = &sums[r * vectors + v];
            *sum = in_register(fused(shared, splat(x[r][input]), *sum));
        }
    }
}

/* `vectors` vectors of a layer's outputs, from `start` on, for each of `rows` rows. */
INLINE void dense_tile(dense_layer layer, ptrdiff_t start, ptrdiff_t vectors, ptrdiff_t rows,
                       const float *const *x, float (*y)[COLLML_MAX_WIDTH]) {
    const float *weights = &layer.weights[start];
    lanes totals[ABREAST * TILE];
    UNROLL
    for (ptrdiff_t chain = 0; chain < CHAINS; chain++) {
        lanes sums[ABREAST * TILE];
        UNROLL
        for (ptrdiff_t k = 0; k < rows * vectors; k++) {
            sums[k] =
                chain ? splat(0) : load(&weights[layer.inputs * layer.width + k % vectors * LANES]);
        }
#pragma GCC unroll 8
        for (ptrdiff_t i = chain; i < layer.inputs; i += CHAINS) {
            add_input(&weights[i * layer.width], i, vectors, rows, x, sums);
        }
        UNROLL
        for (ptrdiff_t k = 0; k < rows * vectors; k++) {
            totals[k] = chain ? totals[k] + sums[k] : sums[k];
        }
    }
    UNROLL
    for (ptrdiff_t k = 0; k < rows * vectors; k++) {
        store(&y[k / vectors][start + k % vectors * LANES],
              layer.activated ? activate(totals[k]) : totals[k]);
    }
}

INLINE void dense_rows(dense_layer layer, ptrdiff_t inputs, ptrdiff_t width, int count,
                       const float *const *x, float (*y)[COLLML_MAX_WIDTH]) {
    const ptrdiff_t vectors = width / LANES < TILE ? width / LANES : TILE;
    layer.inputs = inputs;
    layer.width = width;
    for (int row = 0; row < count; row += ABREAST) {
        for (ptrdiff_t start = 0; start < width; start += vectors * LANES) {
            dense_tile(layer, start, vectors, count == 1 ? 1 : ABREAST, &x[row], &y[row]);
        }
    }
}

/* `count` is 1 or a multiple of ABREAST. Each width gets its own copy of the code, and the shapes
 * of the shipped model's layers get copies without loops. */
INLINE void dense(dense_layer layer, int count, const float *const *x,
                  float (*y)[COLLML_MAX_WIDTH]) {
    if (layer.inputs == 32 && layer.width == 32) {
        dense_rows(layer, 32, 32, count, x, y);
    } else if (layer.inputs == 32 && layer.width == 16) {
        dense_rows(layer, 32, 16, count, x, y);
    } else if (layer.inputs == 22 && layer.width == 32) {
        dense_rows(layer, 22, 32, count, x, y);
    } else if (layer.width == 32) {
        dense_rows(layer, layer.inputs, 32, count, x, y);
    } else if (layer.width == 16) {
        dense_rows(layer, layer.inputs, 16, count, x, y);
    } else {
        dense_rows(layer, layer.inputs, COLLML_MAX_WIDTH, count, x, y);
    }
}

#endif
