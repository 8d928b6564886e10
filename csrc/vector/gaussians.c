/* collml_sum_gaussians, with the basis points across the lanes. The build names COLLML_KERNEL. */
#include "vector/lanes.h"
#include "vector/radial_basis.h"

void COLLML_KERNEL(const collml_radial_basis *basis, const float *point, float *outputs) {
    float sums[2][COLLML_GROUP];
    for (int lane = 0; lane < COLLML_GROUP; lane += LANES) {
        lanes totals[2] = {splat(0), splat(0)};
        for (int index = 0; index < basis->group_count; index++) {
            const collml_basis_group *group = &basis->groups[index];
            lanes exponent = splat(0);
            for (int d = 0; d < basis->dimensions; d++) {
                const lanes distance = fused(load(&group->scale[d][lane]), splat(point[d]),
                                             load(&group->shift[d][lane]));
                exponent = fused(-distance, distance, exponent);
            }
            const lanes gaussian = lanes_exp(exponent);
            for (int k = 0; k < 2; k++) {
                totals[k] = fused(gaussian, load(&group->weight[k][lane]), totals[k]);
            }
        }
        for (int k = 0; k < 2; k++) {
            store(&sums[k][lane], totals[k]);
        }
    }
    for (int k = 0; k < 2; k++) {
        outputs[k] = basis->prior[k] + group_sum(sums[k]);
    }
}
