/* The posterior mean of a Gaussian process: one or two outputs, each a constant plus a sum of
 * Gaussians. */
#ifndef COLLML_VECTOR_RADIAL_BASIS_H
#define COLLML_VECTOR_RADIAL_BASIS_H

#include "vector/units.h"

enum {
    COLLML_BASIS_DIMENSIONS = 6 /* most coordinates that a basis point has */
};

/* Point j is exp(-sum over d of (scale[d][j] x[d] + shift[d][j])^2). */
typedef struct collml_basis_group {
    float scale[COLLML_BASIS_DIMENSIONS][COLLML_GROUP];
    float shift[COLLML_BASIS_DIMENSIONS][COLLML_GROUP];
    float weight[2][COLLML_GROUP];
} collml_basis_group;

typedef struct collml_radial_basis {
    int dimensions, group_count;
    const collml_basis_group *groups;
    float prior[2]; /* the outputs far from every point */
} collml_radial_basis;

/* Writes both outputs at `point`. */
void collml_sum_gaussians(const collml_radial_basis *basis, const float *point, float *outputs);

#endif
