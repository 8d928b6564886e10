/* Checks arguments and hands valid impacts to a model. */
#include "api/checks.h"
#include "models/model.h"

#include <float.h>
#include <math.h>

#define MAX_M_TARGET 1e30

static int positive_up_to(double value, double high) {
    return within(value, 0, high) && value > 0;
}

static int check(const collml_impact *impact) {
    if (!positive_up_to(impact->m_target, MAX_M_TARGET)) {
        return COLLML_BAD_M_TARGET;
    }
    if (!positive_up_to(impact->mass_ratio, 1)) {
        return COLLML_BAD_MASS_RATIO;
    }
    if (!within(impact->v_ratio, 0, DBL_MAX)) {
        return COLLML_BAD_V_RATIO;
    }
    if (!within(impact->angle_deg, 0, 90)) {
        return COLLML_BAD_ANGLE_DEG;
    }
    if (!within(impact->core_target, 0, 1)) {
        return COLLML_BAD_CORE_TARGET;
    }
    return within(impact->core_impactor, 0, 1) ? COLLML_OK : COLLML_BAD_CORE_IMPACTOR;
}

static int fail(int status, size_t count, collml_outcome *out) {
    const collml_outcome failed = {NAN,   NAN, NAN, NAN, NAN, NAN, NAN, NAN, COLLML_REGIME_NONE,
                                   status};
    for (size_t i = 0; out && i < count; i++) {
        out[i] = failed;
    }
    return status;
}

static int predict_one(int model, const collml_impact *impact, double draw, collml_outcome *out) {
    if (!out) {
        return COLLML_NULL_POINTER;
    }
    const collml_model_entry *entry = collml_model_find(model);
    const int status = entry ? check(impact) : COLLML_BAD_MODEL;
    if (status < 0) {
        return fail(status, 1, out);
    }
    entry->evaluate(entry->parameters, 1, impact, draw, out);
    return out->status;
}

int collml_predict(double m_target, double mass_ratio, double v_ratio, double angle_deg,
                   collml_outcome *out) {
    const collml_impact impact = {m_target,  mass_ratio,          v_ratio,
                                  angle_deg, COLLML_DEFAULT_CORE, COLLML_DEFAULT_CORE};
    return predict_one(COLLML_MODEL_DEFAULT, &impact, COLLML_EXPECTED, out);
}

int collml_predict_with(int model, double m_target, double mass_ratio, double v_ratio,
                        double angle_deg, double core_target, double core_impactor,
                        collml_outcome *out) {
    const collml_impact impact = {m_target,  mass_ratio,  v_ratio,
                                  angle_deg, core_target, core_impactor};
    return predict_one(model, &impact, COLLML_EXPECTED, out);
}

int collml_predict_committed(int model, double m_target, double mass_ratio, double v_ratio,
                             double angle_deg, double core_target, double core_impactor,
                             double draw, collml_outcome *out) {
    if (!valid_draw(draw)) {
        return fail(COLLML_BAD_DRAW, 1, out);
    }
    const collml_impact impact = {m_target,  mass_ratio,  v_ratio,
                                  angle_deg, core_target, core_impactor};
    return predict_one(model, &impact, draw, out);
}

int collml_predict_batch(int model, size_t count, const double *m_target, const double *mass_ratio,
                         const double *v_ratio, const double *angle_deg, const double *core_target,
                         const double *core_impactor, collml_outcome *out) {
    const collml_model_entry *entry = collml_model_find(model);
    if (!entry) {
        return fail(COLLML_BAD_MODEL, count, out);
    }
    if (count > 0 && !(m_target && mass_ratio && v_ratio && angle_deg && out)) {
        return fail(COLLML_NULL_POINTER, count, out);
    }
    int overall = COLLML_OK;
    size_t start = 0;
    while (start < count) {
        /* A block ends when it is full, or before a bad row. */
        collml_impact block[COLLML_BLOCK];
        int filled = 0;
        int status = COLLML_OK;
        for (size_t i = start; i < count && filled < COLLML_BLOCK && status == COLLML_OK; i++) {
            block[filled] = (collml_impact){m_target[i],
                                            mass_ratio[i],
                                            v_ratio[i],
                                            angle_deg[i],
                                            core_target ? core_target[i] : COLLML_DEFAULT_CORE,
                                            core_impactor ? core_impactor[i] : COLLML_DEFAULT_CORE};
            status = check(&block[filled]);
            filled += status == COLLML_OK;
        }
        if (filled > 0) {
            entry->evaluate(entry->parameters, filled, block, COLLML_EXPECTED, &out[start]);
        }
        for (int i = 0; i < filled; i++) {
            overall = worse_status(overall, out[start++].status);
        }
        if (status < 0) {
            overall = worse_status(overall, fail(status, 1, &out[start++]));
        }
    }
    return overall;
}
