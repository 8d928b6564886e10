/* Generated from quantities.toml by scripts/generate_quantities.py. Do not edit. */
#include "collml.h"

const char *collml_status_message(int status) {
    switch (status) {
    case COLLML_OK: return "success";
    case COLLML_EXTRAPOLATED: return "the collision lies outside the data that the model was fitted to";
    case COLLML_NO_COLLISION: return "the bodies do not collide";
    case COLLML_BAD_M_TARGET: return "m_target must be above 0 and at most 1e30 Earth masses";
    case COLLML_BAD_MASS_RATIO: return "mass_ratio must be above 0 and at most 1 (the target is the larger body)";
    case COLLML_BAD_V_RATIO: return "v_ratio must be finite and not negative";
    case COLLML_BAD_ANGLE_DEG: return "angle_deg must be from 0 to 90";
    case COLLML_BAD_CORE_TARGET: return "core_target must be from 0 to 1";
    case COLLML_BAD_CORE_IMPACTOR: return "core_impactor must be from 0 to 1";
    case COLLML_BAD_MODEL: return "model must be default, valencia2019, ls12, gabriel_refit or merge";
    case COLLML_BAD_DRAW: return "draw must be at least 0 and below 1";
    case COLLML_NULL_POINTER: return "a required pointer is null";
    case COLLML_BAD_MASS: return "mass must be 0, or from 1e-50 to 1e50";
    case COLLML_BAD_RADIUS: return "radius must be from 1e-50 to 1e50, or 0 for a massless body";
    case COLLML_BAD_CORE: return "core must be from 0 to 1";
    case COLLML_BAD_POS: return "pos must be finite, at most 1e50, and different for the two bodies";
    case COLLML_BAD_VEL: return "vel must be finite, at most 1e50, and within 1e9 escape speeds of the other's";
    case COLLML_BAD_SPIN: return "spin must be finite and at most 1e100";
    case COLLML_BAD_UNITS: return "units must be a preset, or have G and earth_mass from 1e-50 to 1e50";
    case COLLML_BAD_INFLATION: return "inflation must be from 1 to 1e6";
    case COLLML_BAD_RADIUS_EXPONENT: return "radius_exponent must be from 0.25 to 0.5, or 0 for the mass-radius relation";
    case COLLML_BAD_MIN_MASS: return "min_mass and min_runner must not be negative or NaN";
    case COLLML_BAD_MAX_COUNT: return "max_count and max_bodies must be at least 1, and max_fragments from 0 to 256";
    case COLLML_BAD_HIT: return "hit must be a successful result of collml_resolve";
    case COLLML_BAD_SIZE: return "array sizes must agree and not be negative";
    case COLLML_BAD_WATER: return "water must be from 0 to 1, and at most 1 together with core";
    case COLLML_NO_MEMORY: return "memory ran out";
    case COLLML_BAD_OPTION: return "option is unknown, or its value is not allowed";
    case COLLML_BAD_NAME: return "name is unknown, taken or not allowed";
    case COLLML_BAD_STATE: return "state is damaged, or was saved by a later release";
    case COLLML_BAD_FILE: return "file could not be read or written";
    case COLLML_BAD_RUN: return "run is set up in a way that cannot give a right result";
    case COLLML_BAD_WATER_TARGET: return "water_target must be from 0 to 1 (and at most 1 together with core_target)";
    case COLLML_BAD_WATER_IMPACTOR: return "water_impactor must be from 0 to 1 (and at most 1 together with core_impactor)";
    case COLLML_BAD_SPIN_TARGET: return "spin_target must be from 0 to 1 (in units of M sqrt(G M R); break-up is near 0.3)";
    case COLLML_BAD_SPIN_IMPACTOR: return "spin_impactor must be from 0 to 1 (in units of M sqrt(G M R); break-up is near 0.3)";
    case COLLML_BAD_TILT_TARGET_DEG: return "tilt_target_deg must be from 0 to 180";
    case COLLML_BAD_TILT_IMPACTOR_DEG: return "tilt_impactor_deg must be from 0 to 180";
    case COLLML_BAD_INPUT: return "inputs must list only inputs of this model, and none twice";
    case COLLML_BAD_OUTPUT: return "outputs must list only known outputs, and none twice";
    case COLLML_BAD_OWN_INPUT: return "own inputs of this model must all be given, and be at most 1e30 in size";
    case COLLML_BAD_DUST: return "dust must be from 0 to 1";
    default: return "unknown status";
    }
}
