/* An exported Gaussian process: one or two outputs, each a constant plus a sum of Gaussians. */
#ifndef COLLML_VECTOR_RADIAL_BASIS_H
#define COLLML_VECTOR_RADIAL_BASIS_H

#define ALIGNED __attribute__((aligned(64)))

enum {
    COLLML_GROUP = 16,   /* floats in the widest vector; weights come in groups of this many */
    COLLML_MAX_PLACE = 6 /* most coordinates that a basis point has */
};

/* Point j is exp(-sum over d of (scale[d][j] x[d] + shift[d][j])^2). */
typedef struct collml_basis_group {
    float scale[COLLML_MAX_PLACE][COLLML_GROUP];
    float shift[COLLML_MAX_PLACE][COLLML_GROUP];
    float weight[2][COLLML_GROUP];
} collml_basis_group;

typedef struct collml_radial_basis {
    int dimensions, group_count;
    const collml_basis_group *groups;
    float prior[2]; /* the outputs far from every point */
} collml_radial_basis;

#endif
