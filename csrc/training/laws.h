/* The scaling and exit laws, for training and tests. Headers in this folder are neither installed
 * nor stable, and their functions need valid impacts. */
#ifndef COLLML_TRAINING_LAWS_H
#define COLLML_TRAINING_LAWS_H

#include "collml.h"
#include "physics/exits.h"
#include "physics/gabriel.h"
#include "physics/ls12.h"
#include "physics/radius.h"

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

/* collml_resolve_batch with whole arrays and these laws. `masses` is NULL, or holds each pair's
 * largest and second remnant, which then replace the model's. */
COLLML_API int collml_train_resolve(const collml_laws *laws, const double *settings, size_t count,
                                    const double *a, const double *b, const double *masses,
                                    double *bodies, double *results);

/* collml_fragment_general with whole arrays and these laws. Returns the number of fragments. */
COLLML_API int collml_train_fragment(const collml_laws *laws, const double *settings,
                                     const double *bodies, const double *results, int max_count,
                                     double *fragments);

/* collml_debris_law for each impact. */
COLLML_API void collml_train_debris(const collml_law *law, size_t count,
                                    const collml_encounter *impacts, collml_debris_exit *exits);

/* That of collml_bulk_density, and the library's fitted laws. */
COLLML_API double collml_train_bulk_density(double mass);
COLLML_API void collml_train_fitted_laws(collml_laws *laws);

/* `bodies` holds the mass and then the materials' fractions of each body in turn. */
COLLML_API void collml_train_radii(const collml_radius_constants *constants, size_t count,
                                   const double *bodies, double *radii);

#endif
