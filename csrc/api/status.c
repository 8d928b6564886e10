/* The words for statuses and regimes. */
#include "collml.h"

const char *collml_status_message(int status) {
    switch ((enum collml_status)status) {
    case COLLML_OK:
        return "success";
    case COLLML_EXTRAPOLATED:
        return "the collision lies outside the data that the model was fitted to";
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
    }
    return "unknown status";
}

const char *collml_regime_name(int regime) {
    static const char *const names[] = {"perfect_accretion", "partial_accretion", "hit_and_run",
                                        "erosion"};
    return regime >= 0 && regime <= COLLML_REGIME_EROSION ? names[regime] : NULL;
}
