/* The scaling laws, for training and tests. Headers in this folder are neither installed nor
 * stable, and their functions need valid impacts. */
#ifndef COLLML_TRAINING_LAWS_H
#define COLLML_TRAINING_LAWS_H

#include "collml.h"
#include "physics/gabriel.h"
#include "physics/ls12.h"
#include "physics/runner.h"

/* The regime of each accretion efficiency. */
COLLML_API void collml_train_regimes(size_t count, const double *xi, int *regimes);

/* LS12 with its intermediate quantities, for two bodies of one density (kg/m^3). */
COLLML_API void collml_train_ls12(const collml_impact *impact, double density,
                                  collml_ls12_result *result);

/* The Gabriel form for two bodies of one density. */
COLLML_API void collml_train_gabriel(const collml_gabriel_constants *constants,
                                     const collml_impact *impact, collml_gabriel_result *result);

/* xi from the Gabriel form with trial constants. */
COLLML_API void collml_train_gabriel_xi(const collml_gabriel_constants *constants, size_t count,
                                        const collml_impact *impacts, double *xi);

/* The library's fitted constants for a runner's exit. */
COLLML_API void collml_train_runner_constants(collml_runner_constants *constants);

/* A runner's exit with trial constants, for an unbound pair. */
COLLML_API void collml_train_runner_exit(const collml_runner_constants *constants,
                                         const collml_impact *impact, collml_runner_exit *exit);

#endif
