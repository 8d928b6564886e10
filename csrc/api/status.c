/* The words for statuses and regimes. */
#include "collml.h"

const char *collml_status_message(int status) {
    switch ((enum collml_status)status) {
    case COLLML_OK:
        return "success";
    case COLLML_EXTRAPOLATED:
        return "the collision lies outside the data that the model was fitted to";
    case COLLML_NO_COLLISION:
        return "the bodies do not collide";
    case COLLML_BAD_M_TARGET:
        return "m_target must be above 0 and at most 1e30 Earth masses";
    case COLLML_BAD_MASS_RATIO:
        return "mass_ratio must be above 0 and at most 1 (the target is the larger body)";
    case COLLML_BAD_V_RATIO:
        return "v_ratio must be finite and not negative";
    case COLLML_BAD_ANGLE_DEG:
        return "angle_deg must be from 0 to 90";
    case COLLML_BAD_CORE_TARGET:
        return "core_target must be from 0 to 1";
    case COLLML_BAD_CORE_IMPACTOR:
        return "core_impactor must be from 0 to 1";
    case COLLML_BAD_MODEL:
        return "model must be default, valencia2019, ls12, gabriel_refit or merge";
    case COLLML_BAD_DRAW:
        return "draw must be at least 0 and below 1";
    case COLLML_NULL_POINTER:
        return "a required pointer is null";
    case COLLML_BAD_MASS:
        return "mass must be 0, or from 1e-50 to 1e50";
    case COLLML_BAD_RADIUS:
        return "radius must be from 1e-50 to 1e50, or 0 for a massless body";
    case COLLML_BAD_CORE:
        return "core must be from 0 to 1";
    case COLLML_BAD_POS:
        return "pos must be finite, at most 1e50, and different for the two bodies";
    case COLLML_BAD_VEL:
        return "vel must be finite, at most 1e50, and within 1e9 escape speeds of the other's";
    case COLLML_BAD_SPIN:
        return "spin must be finite and at most 1e100";
    case COLLML_BAD_UNITS:
        return "units must be a preset, or have G and earth_mass from 1e-50 to 1e50";
    case COLLML_BAD_INFLATION:
        return "inflation must be from 1 to 1e6";
    case COLLML_BAD_RADIUS_EXPONENT:
        return "radius_exponent must be from 0.25 to 0.5";
    case COLLML_BAD_MIN_MASS:
        return "min_mass must not be negative or NaN";
    case COLLML_BAD_MAX_COUNT:
        return "max_count must be at least 1";
    case COLLML_BAD_HIT:
        return "hit must be a successful result of collml_resolve";
    case COLLML_BAD_SIZE:
        return "array sizes must agree and not be negative";
    case COLLML_BAD_WATER:
        return "water must be from 0 to 1, and at most 1 together with core";
    case COLLML_NO_MEMORY:
        return "memory ran out";
    case COLLML_BAD_OPTION:
        return "an option is unknown, or its value is not allowed";
    case COLLML_BAD_NAME:
        return "a name is unknown, taken or not allowed";
    case COLLML_BAD_STATE:
        return "the saved state is damaged or too new";
    case COLLML_BAD_FILE:
        return "a file could not be read or written";
    case COLLML_BAD_RUN:
        return "the run is set up in a way that cannot give a right result";
    }
    return "unknown status";
}

const char *collml_regime_name(int regime) {
    static const char *const names[] = {"perfect_accretion", "partial_accretion", "hit_and_run",
                                        "erosion"};
    return regime >= 0 && regime <= COLLML_REGIME_EROSION ? names[regime] : NULL;
}
