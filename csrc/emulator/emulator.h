/* The fitted numbers of the `default` recipe. A bundle gives every one of them, by these names.
 *
 * features.h describes a block of impacts, members.h evaluates the learned members on them, and
 * assemble.h blends those with the law in law.h into outcomes. docs/model-card.md has the design.
 */
#ifndef COLLML_EMULATOR_EMULATOR_H
#define COLLML_EMULATOR_EMULATOR_H

#include "models/model.h"
#include "vector/network.h"
#include "vector/radial_basis.h"

/* Those from COLLML_F_LOG_MASS on are the coordinates of the Gaussian process and the range test.
 * A feature that depends on speed must be monotonic in it: see training/emulator/student.py. */
enum collml_emulator_feature {
    COLLML_F_RATIO,
    COLLML_F_SLOWNESS,
    COLLML_F_IMPACT_PARAMETER,
    COLLML_F_PROGRADE_TARGET, /* the part of the spin along the orbit's angular momentum */
    COLLML_F_PROGRADE_IMPACTOR,
    COLLML_F_LOG_EXCESS,    /* of the kinetic energy, above nearly the escape energy */
    COLLML_F_ESCAPE,        /* ln of the speed over the Kokubo & Genda 2010 threshold */
    COLLML_F_ESCAPE_SWITCH, /* the same, saturating at +-1 */
    COLLML_F_GRAZING,       /* the impact parameter beyond that of LS12 eq. 6 */
    COLLML_F_INTERACTING,   /* LS12 eq. 11 */
    COLLML_F_DAMAGE,        /* interacting energy over binding energy, saturating at 1 */
    COLLML_F_LOG_INTERACTING,
    COLLML_F_LOG_MASS,
    COLLML_F_LOG_RATIO,
    COLLML_F_LOG_SPEED,
    COLLML_F_ANGLE, /* in right angles */
    COLLML_F_CORE_TARGET,
    COLLML_F_CORE_IMPACTOR,
    COLLML_F_WATER_TARGET,
    COLLML_F_WATER_IMPACTOR,
    COLLML_F_SPIN_TARGET,
    COLLML_F_SPIN_IMPACTOR,
    COLLML_F_OWN /* the first of a model's own inputs */
};

enum {
    COLLML_MAX_FEATURES = 32, /* with all own inputs, in whole groups */
    COLLML_COORDINATES = COLLML_F_OWN - COLLML_F_LOG_MASS, /* without own inputs */
    COLLML_INDUCING_POINTS = 32
};

/* What the networks give. All but the gate are pairs: without a runner, then with one. */
enum collml_network_output {
    COLLML_NET_GATE = 0,         /* log-odds of a runner */
    COLLML_NET_XI = 1,           /* arcsinh of xi */
    COLLML_NET_SECOND = 3,       /* second remnant over the impactor's mass */
    COLLML_NET_CORE_LARGEST = 5, /* gain in core fraction, in the units of composition.h */
    COLLML_NET_CORE_SECOND = 7,
    COLLML_NET_OUTPUTS = 9
};

/* Pairs likewise: a remnant's gain in water fraction, for each unit of one body's fraction. */
enum collml_water_output {
    COLLML_WET_LARGEST_BY_TARGET = 0,
    COLLML_WET_LARGEST_BY_IMPACTOR = 2,
    COLLML_WET_SECOND_BY_TARGET = 4,
    COLLML_WET_SECOND_BY_IMPACTOR = 6,
    COLLML_WET_OUTPUTS = 8
};

/* A smooth step from 0 at `start` to 1 at `end`. */
typedef struct collml_ramp {
    float start, end;
} collml_ramp;

/* The feature is (value - offset) * scale, or the logarithm of that. */
typedef struct collml_own_input {
    double offset, scale;
    int logarithmic;
} collml_own_input;

/* The next three are explained field by field in training/emulator/constants.py. */
typedef struct collml_fallback_law {
    float ejecta, ejecta_energy_power, ejecta_radius_rate, ejecta_grazing_rate;
    float shock, shock_energy_power, shock_ratio_power;
    float stripping;
    collml_ramp giant;
} collml_fallback_law;

typedef struct collml_blend {
    collml_ramp alike, fast;
    float ratio_fade, slow_fade, fast_fade, angle_fade;
    int learned_second, absolute_cores;
} collml_blend;

typedef struct collml_errors {
    float size_constant, size_xi, size_debris;
    float between_codes, unexplored, novelty_limit;
} collml_errors;

/* A sparse Gaussian process with a squared-exponential kernel of unit variance. With k the kernel
 * between an impact and the inducing points, its posterior variance is 1 - |k factor|^2. */
typedef struct collml_process {
    float scale[COLLML_COORDINATES + COLLML_MAX_OWN]; /* 1 / (sqrt(2) length) */
    const float *points; /* a row a coordinate, times its scale; NULL if there is no process */
    const float *factor; /* a row a point, and then a row of zeros */
} collml_process;

typedef struct collml_emulator_model {
    collml_blend blend;
    collml_fallback_law law;
    collml_errors errors;
    int own_count;
    collml_own_input own[COLLML_MAX_OWN];
    float low[COLLML_MAX_FEATURES], high[COLLML_MAX_FEATURES];   /* that members are asked about */
    float first[COLLML_MAX_FEATURES], last[COLLML_MAX_FEATURES]; /* of the runs: no wider */
    collml_network slow, fast;                                   /* below and above blend.fast */
    collml_network water; /* without layers, water follows mass */
    collml_process process;
    collml_radial_basis familiarity; /* 1 among the runs; for a model that has no process */
    collml_forest *forest;           /* ln of the error within a branch, over the outcome's size */
} collml_emulator_model;

collml_evaluate collml_evaluate_emulator;

#endif
