/* Generated from quantities.toml by scripts/generate_quantities.py. Do not edit. */
#ifndef COLLML_GENERATED_QUANTITIES_H
#define COLLML_GENERATED_QUANTITIES_H

#include "collml.h"

/* A collision as the models see it, in the order of enum collml_input. */
typedef struct collml_impact {
    double m_target;
    double mass_ratio;
    double v_ratio;
    double angle_deg;
    double core_target;
    double core_impactor;
    double water_target;
    double water_impactor;
    double spin_target;
    double spin_impactor;
    double tilt_target_deg;
    double tilt_impactor_deg;
    double own[COLLML_MAX_OWN];
} collml_impact;

/* What a model says of one, in the order of enum collml_output. */
typedef struct collml_answer {
    double xi;
    double xi_sigma;
    double m_largest;
    double m_second;
    double m_debris;
    double core_largest;
    double core_second;
    double p_runner;
    double regime;
    double water_largest;
    double water_second;
    double xi_branch_sigma;
    int status;
} collml_answer;

/* An input that has no default is NaN, which fails its range test. */
#define COLLML_INPUT_DEFAULTS NAN, NAN, NAN, NAN, 0.3, 0.3, 0, 0, 0, 0, 0, 0

static const struct {
    const char *name;
    double low, high;
    int status; /* outside that range */
} collml_inputs[COLLML_INPUTS] = {
    {"m_target", 5e-324, 1e+30, COLLML_BAD_M_TARGET},
    {"mass_ratio", 5e-324, 1.0, COLLML_BAD_MASS_RATIO},
    {"v_ratio", 0.0, 1.7976931348623157e+308, COLLML_BAD_V_RATIO},
    {"angle_deg", 0.0, 90.0, COLLML_BAD_ANGLE_DEG},
    {"core_target", 0.0, 1.0, COLLML_BAD_CORE_TARGET},
    {"core_impactor", 0.0, 1.0, COLLML_BAD_CORE_IMPACTOR},
    {"water_target", 0.0, 1.0, COLLML_BAD_WATER_TARGET},
    {"water_impactor", 0.0, 1.0, COLLML_BAD_WATER_IMPACTOR},
    {"spin_target", 0.0, 1.0, COLLML_BAD_SPIN_TARGET},
    {"spin_impactor", 0.0, 1.0, COLLML_BAD_SPIN_IMPACTOR},
    {"tilt_target_deg", 0.0, 180.0, COLLML_BAD_TILT_TARGET_DEG},
    {"tilt_impactor_deg", 0.0, 180.0, COLLML_BAD_TILT_IMPACTOR_DEG},
};

static const char *const collml_output_names[COLLML_OUTPUTS] = {
    "xi",
    "xi_sigma",
    "m_largest",
    "m_second",
    "m_debris",
    "core_largest",
    "core_second",
    "p_runner",
    "regime",
    "water_largest",
    "water_second",
    "xi_branch_sigma",
};

static const struct {
    const char *name, *substance;
    double fraction; /* in a body for which none is given */
    int field;       /* enum collml_body_field */
    int input;       /* the target's fraction; the impactor's is next */
    int output;      /* the largest remnant's fraction; the second's is next */
    int status;      /* for an impossible fraction in a body */
} collml_materials[COLLML_MATERIALS] = {
    {"core", "iron", 0.3, COLLML_BODY_CORE, COLLML_IN_CORE_TARGET, COLLML_OUT_CORE_LARGEST, COLLML_BAD_CORE},
    {"water", "water", 0, COLLML_BODY_WATER, COLLML_IN_WATER_TARGET, COLLML_OUT_WATER_LARGEST, COLLML_BAD_WATER},
};

#endif
