#include "vector/radial_basis.h"

typedef void kernel(const collml_radial_basis *basis, const float *point, float *outputs);
kernel collml_gaussians_portable, collml_gaussians_avx2, collml_gaussians_avx512;

void collml_sum_gaussians(const collml_radial_basis *basis, const float *point, float *outputs) {
    kernel *const widest =
        COLLML_WIDEST(collml_gaussians_portable, collml_gaussians_avx2, collml_gaussians_avx512);
    widest(basis, point, outputs);
}
