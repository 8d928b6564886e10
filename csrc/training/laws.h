/* The scaling laws, for training and tests. Headers in this folder are neither installed nor
 * stable, and their functions need valid impacts. */
#ifndef COLLML_TRAINING_LAWS_H
#define COLLML_TRAINING_LAWS_H

#include "collml.h"
#include "physics/impact.h"
#include "physics/ls12.h"

/* The regime of each accretion efficiency. */
COLLML_API void collml_train_regimes(size_t count, const double *xi, int *regimes);

/* LS12 with its intermediate quantities, for two bodies of one density (kg/m^3). */
COLLML_API void collml_train_ls12(const collml_impact *impact, double density,
                                  collml_ls12_result *result);

#endif
