/* Evaluates a collml_radial_basis at one place, with the basis points across the lanes. */
#ifndef COLLML_VECTOR_GAUSSIANS_H
#define COLLML_VECTOR_GAUSSIANS_H

#include "vector/lanes.h"
#include "vector/radial_basis.h"

#include <stddef.h>

/* The order of additions is the same for every vector width. */
INLINE float group_sum(const float *values) {
    typedef float four __attribute__((vector_size(16)));
    four parts[COLLML_GROUP / 4];
    memcpy(parts, values, sizeof parts);
    const four sum = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* Coordinate d is place[d * stride]. */
INLINE void sum_gaussians(const collml_radial_basis *basis, int dimensions, int output_count,
                          const float *place, ptrdiff_t stride, float *outputs) {
    float sums[2][COLLML_GROUP];
    for (int lane = 0; lane < COLLML_GROUP; lane += LANES) {
        lanes totals[2] = {splat(0), splat(0)};
        for (int index = 0; index < basis->group_count; index++) {
            const collml_basis_group *group = &basis->groups[index];
            lanes exponent = splat(0);
            for (int d = 0; d < dimensions; d++) {
                const lanes distance = fused(load(&group->scale[d][lane]), splat(place[d * stride]),
                                             load(&group->shift[d][lane]));
                exponent = fused(-distance, distance, exponent);
            }
            const lanes gaussian = lanes_exp(exponent);
            for (int k = 0; k < output_count; k++) {
                totals[k] = fused(gaussian, load(&group->weight[k][lane]), totals[k]);
            }
        }
        for (int k = 0; k < output_count; k++) {
            store(&sums[k][lane], totals[k]);
        }
    }
    for (int k = 0; k < output_count; k++) {
        outputs[k] = basis->prior[k] + group_sum(sums[k]);
    }
}

#endif
