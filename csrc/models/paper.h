/* The models of Valencia, Paracha & Jackson 2019 (ApJ, doi:10.3847/1538-4357/ab2bfb). */
#ifndef COLLML_MODELS_PAPER_H
#define COLLML_MODELS_PAPER_H

#include "models/model.h"
#include "physics/gabriel.h"
#include "vector/radial_basis.h"

/* Where each family of features starts (section 3.4). */
enum collml_paper_feature {
    COLLML_PAPER_BASIC = 0,
    COLLML_PAPER_GEOMETRIC = 4,
    COLLML_PAPER_GABRIEL = 13,
    COLLML_PAPER_FEATURES = 15
};

/* What the ensemble and the nested model both take from their training rows. */
typedef struct collml_paper_inputs {
    collml_gabriel_constants gabriel;
    double low[COLLML_IMPACT_VALUES], high[COLLML_IMPACT_VALUES]; /* the range of the rows */
} collml_paper_inputs;

typedef struct collml_ensemble_model {
    collml_paper_inputs inputs;
    collml_forest *forests[3];
    collml_radial_basis process; /* the Gaussian process: mean and standard error */
    double noise_sigma;          /* the least that its standard error can be */
} collml_ensemble_model;

typedef struct collml_nested_model {
    collml_paper_inputs inputs;
    collml_forest *classifier;
    collml_forest *regressors[4]; /* one a regime */
    double sigmas[4];
} collml_nested_model;

/* Derived in double precision, then rounded once. */
void collml_paper_features(const collml_paper_inputs *inputs, const collml_impact *impact,
                           collml_feature *features);

/* Completes an outcome from xi alone, with the second remnant of LS12 where there is room. */
collml_answer collml_paper_outcome(const collml_paper_inputs *inputs, const collml_impact *impact,
                                   double xi, double xi_sigma);

collml_evaluate collml_evaluate_ensemble, collml_evaluate_nested;

#endif
