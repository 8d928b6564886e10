/* Generated from quantities.toml by scripts/generate_quantities.py. Do not edit. */
/* Statuses, and the indices of quantities. Later releases only add to these lists.
 * This comes with #include <collml.h>. */
#ifndef COLLML_QUANTITIES_H
#define COLLML_QUANTITIES_H

/* Zero is success, positive a usable result with a warning, negative an error. */
enum collml_status {
    COLLML_OK = 0, /* success */
    COLLML_EXTRAPOLATED = 1, /* the collision lies outside the data that the model was fitted to */
    COLLML_NO_COLLISION = 2, /* the bodies do not collide */
    COLLML_BAD_M_TARGET = -1, /* m_target must be above 0 and at most 1e30 Earth masses */
    COLLML_BAD_MASS_RATIO = -2, /* mass_ratio must be above 0 and at most 1 (the target is the larger body) */
    COLLML_BAD_V_RATIO = -3, /* v_ratio must be finite and not negative */
    COLLML_BAD_ANGLE_DEG = -4, /* angle_deg must be from 0 to 90 */
    COLLML_BAD_CORE_TARGET = -5, /* core_target must be from 0 to 1 */
    COLLML_BAD_CORE_IMPACTOR = -6, /* core_impactor must be from 0 to 1 */
    COLLML_BAD_MODEL = -7, /* model must be default, valencia2019, ls12, gabriel_refit or merge */
    COLLML_BAD_DRAW = -8, /* draw must be at least 0 and below 1 */
    COLLML_NULL_POINTER = -9, /* a required pointer is null */
    COLLML_BAD_MASS = -10, /* mass must be 0, or from 1e-50 to 1e50 */
    COLLML_BAD_RADIUS = -11, /* radius must be from 1e-50 to 1e50, or 0 for a massless body */
    COLLML_BAD_CORE = -12, /* core must be from 0 to 1 */
    COLLML_BAD_POS = -13, /* pos must be finite, at most 1e50, and different for the two bodies */
    COLLML_BAD_VEL = -14, /* vel must be finite, at most 1e50, and within 1e9 escape speeds of the other's */
    COLLML_BAD_SPIN = -15, /* spin must be finite and at most 1e100 */
    COLLML_BAD_UNITS = -16, /* units must be a preset, or have G and earth_mass from 1e-50 to 1e50 */
    COLLML_BAD_INFLATION = -17, /* inflation must be from 1 to 1e6 */
    COLLML_BAD_RADIUS_EXPONENT = -18, /* radius_exponent must be from 0.25 to 0.5, or 0 for the mass-radius relation */
    COLLML_BAD_MIN_MASS = -19, /* min_mass and min_runner must not be negative or NaN */
    COLLML_BAD_MAX_COUNT = -20, /* max_count and max_bodies must be at least 1, and max_fragments from 0 to 256 */
    COLLML_BAD_HIT = -21, /* hit must be a successful result of collml_resolve */
    COLLML_BAD_SIZE = -22, /* array sizes must agree and not be negative */
    COLLML_BAD_WATER = -23, /* water must be from 0 to 1, and at most 1 together with core */
    COLLML_NO_MEMORY = -24, /* memory ran out */
    COLLML_BAD_OPTION = -25, /* option is unknown, or its value is not allowed */
    COLLML_BAD_NAME = -26, /* name is unknown, taken or not allowed */
    COLLML_BAD_STATE = -27, /* state is damaged, or was saved by a later release */
    COLLML_BAD_FILE = -28, /* file could not be read or written */
    COLLML_BAD_RUN = -29, /* run is set up in a way that cannot give a right result */
    COLLML_BAD_WATER_TARGET = -30, /* water_target must be from 0 to 1 (and at most 1 together with core_target) */
    COLLML_BAD_WATER_IMPACTOR = -31, /* water_impactor must be from 0 to 1 (and at most 1 together with core_impactor) */
    COLLML_BAD_SPIN_TARGET = -32, /* spin_target must be from 0 to 1 (in units of M sqrt(G M R); break-up is near 0.3) */
    COLLML_BAD_SPIN_IMPACTOR = -33, /* spin_impactor must be from 0 to 1 (in units of M sqrt(G M R); break-up is near 0.3) */
    COLLML_BAD_TILT_TARGET_DEG = -34, /* tilt_target_deg must be from 0 to 180 */
    COLLML_BAD_TILT_IMPACTOR_DEG = -35, /* tilt_impactor_deg must be from 0 to 180 */
    COLLML_BAD_INPUT = -36, /* inputs must list only inputs of this model, and none twice */
    COLLML_BAD_OUTPUT = -37, /* outputs must list only known outputs, and none twice */
    COLLML_BAD_OWN_INPUT = -38, /* own inputs of this model must all be given, and be at most 1e30 in size */
    COLLML_BAD_DUST = -39, /* dust must be from 0 to 1 */
};

enum collml_input {
    COLLML_IN_M_TARGET = 0, /* mass of the larger body, in Earth masses */
    COLLML_IN_MASS_RATIO = 1, /* the impactor's mass over the target's */
    COLLML_IN_V_RATIO = 2, /* speed at contact over the mutual escape speed */
    COLLML_IN_ANGLE_DEG = 3, /* impact angle, from 0 head-on to 90 grazing, in degrees */
    COLLML_IN_CORE_TARGET = 4, /* iron mass fraction of the target; default 0.3 */
    COLLML_IN_CORE_IMPACTOR = 5, /* iron mass fraction of the impactor; default 0.3 */
    COLLML_IN_WATER_TARGET = 6, /* water mass fraction of the target; default 0 */
    COLLML_IN_WATER_IMPACTOR = 7, /* water mass fraction of the impactor; default 0 */
    COLLML_IN_SPIN_TARGET = 8, /* the target's spin angular momentum over M sqrt(G M R); default 0 */
    COLLML_IN_SPIN_IMPACTOR = 9, /* the impactor's spin angular momentum over M sqrt(G M R); default 0 */
    COLLML_IN_TILT_TARGET_DEG = 10, /* angle of the target's spin to the orbit's; 0 is prograde, in degrees; default 0 */
    COLLML_IN_TILT_IMPACTOR_DEG = 11, /* angle of the impactor's spin to the orbit's; 0 is prograde, in degrees; default 0 */
    COLLML_INPUTS = 12
};

enum collml_output {
    COLLML_OUT_XI = 0, /* accretion efficiency, (m_largest - M_target) / M_impactor */
    COLLML_OUT_XI_SIGMA = 1, /* standard error of the expected xi; 0 if the model has none */
    COLLML_OUT_M_LARGEST = 2, /* mass of the largest remnant, in Earth masses */
    COLLML_OUT_M_SECOND = 3, /* mass of the second remnant, in Earth masses */
    COLLML_OUT_M_DEBRIS = 4, /* the rest of the mass, in Earth masses */
    COLLML_OUT_CORE_LARGEST = 5, /* iron mass fraction of the largest remnant */
    COLLML_OUT_CORE_SECOND = 6, /* iron mass fraction of the second remnant; 0 without one */
    COLLML_OUT_P_RUNNER = 7, /* probability that a second body of 0.1 M_impactor or more leaves */
    COLLML_OUT_REGIME = 8, /* class of the likelier, or the committed, outcome */
    COLLML_OUT_WATER_LARGEST = 9, /* water mass fraction of the largest remnant */
    COLLML_OUT_WATER_SECOND = 10, /* water mass fraction of the second remnant; 0 without one */
    COLLML_OUT_XI_BRANCH_SIGMA = 11, /* scatter of xi once it is settled whether a runner leaves */
    COLLML_OUTPUTS = 12
};

/* What is conserved besides mass, from a body's centre outward. The rest is rock. */
enum collml_material {
    COLLML_MATERIAL_CORE = 0, /* iron */
    COLLML_MATERIAL_WATER = 1, /* water */
    COLLML_MATERIALS = 2
};

/* A body as an array: the layout of collml_body, and then what was added since. */
enum collml_body_field {
    COLLML_BODY_MASS = 0, /* in the host's unit */
    COLLML_BODY_RADIUS = 1, /* in the host's unit */
    COLLML_BODY_POS = 2, /* position; 3 numbers */
    COLLML_BODY_VEL = 5, /* velocity; 3 numbers */
    COLLML_BODY_CORE = 8, /* iron mass fraction */
    COLLML_BODY_SPIN = 9, /* spin angular momentum; 3 numbers */
    COLLML_BODY_WATER = 12, /* water mass fraction */
    COLLML_BODY_FIELDS = 13
};

#endif
