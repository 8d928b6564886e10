/* The fitted numbers of the `default` recipe, and what passes between its stages.
 *
 * features.h describes a block of impacts, members.h evaluates the learned members on them, and
 * assemble.h blends those with the law in law.h into outcomes. docs/model-card.md has the design.
 */
#ifndef COLLML_EMULATOR_EMULATOR_H
#define COLLML_EMULATOR_EMULATOR_H

#include "models/model.h"
#include "vector/radial_basis.h"

/* The first COLLML_MAX_PLACE place an impact for the Gaussian process and the range test. */
enum collml_emulator_feature {
    COLLML_LOG_MASS,
    COLLML_LOG_RATIO,
    COLLML_LOG_SPEED,
    COLLML_ANGLE, /* in right angles */
    COLLML_CORE_TARGET,
    COLLML_CORE_IMPACTOR,
    COLLML_RATIO,
    COLLML_SLOWNESS,
    COLLML_IMPACT_PARAMETER,
    COLLML_GRAZING,     /* the impact parameter beyond that of LS12 eq. 6 */
    COLLML_INTERACTING, /* LS12 eq. 11 */
    COLLML_LOG_INTERACTING,
    COLLML_LOG_EXCESS,    /* of the kinetic energy, above nearly the escape energy */
    COLLML_ESCAPE,        /* ln of the speed over the Kokubo & Genda 2010 threshold */
    COLLML_ESCAPE_SWITCH, /* the same, saturating at +-1 */
    COLLML_DAMAGE,        /* interacting energy over binding energy, saturating at 1 */
    COLLML_FEATURES
};

/* Each quantity from COLLML_XI to COLLML_SECOND_SHIFT is a pair: without a runner, then with. */
enum collml_emulator_output {
    COLLML_GATE = 0,          /* log-odds of a runner */
    COLLML_XI = 1,            /* arcsinh of xi */
    COLLML_SECOND = 3,        /* second remnant over the impactor's mass */
    COLLML_LARGEST_SHIFT = 5, /* core fraction, less what mixing alone would give */
    COLLML_SECOND_SHIFT = 7,  /* core fraction, less the impactor's */
    COLLML_NETWORK_OUTPUTS = 9,
    COLLML_LOG_SIGMA = 9,    /* error of arcsinh xi within one branch */
    COLLML_FAMILIARITY = 10, /* 1 among the training runs, 0 far from them */
    COLLML_MEMBER_OUTPUTS = 11
};

/* Of the network's hidden layers. Its 24 kB of weights fit a 32 kB first-level cache. */
enum {
    COLLML_WIDTH = 48
};

/* Features are held to the range of the training runs. */
typedef struct collml_feature_range {
    float low[COLLML_FEATURES], high[COLLML_FEATURES];
} collml_feature_range;

typedef struct collml_emulator_model {
    /* A layer has a row for each input, and then its bias. */
    float first_layer[COLLML_FEATURES + 1][COLLML_WIDTH];
    float middle_layers[2][COLLML_WIDTH + 1][COLLML_WIDTH];
    float last_layer[COLLML_WIDTH + 1][COLLML_GROUP];
    collml_feature_range range;
    collml_radial_basis process; /* gives COLLML_FAMILIARITY */
    collml_forest *forest;       /* gives COLLML_LOG_SIGMA */
} collml_emulator_model;

/* Up to COLLML_BLOCK impacts, one a column. */
typedef struct collml_block {
    float features[COLLML_FEATURES][COLLML_BLOCK];
    float held[COLLML_FEATURES][COLLML_BLOCK];
    float outputs[COLLML_MEMBER_OUTPUTS][COLLML_BLOCK];
    float impactor_radius[COLLML_BLOCK]; /* over the target's, at one density */
} collml_block;

collml_evaluate collml_evaluate_emulator;

#endif
