/* The simple forms of predicting, whose arguments and outcome are frozen. */
#include "api/predict.h"
#include "api/checks.h"

#include <math.h>

#define OUTCOME_OUTPUTS (COLLML_WANT(COLLML_OUT_REGIME + 1) - 1)

static int fail(int status, size_t count, collml_outcome *out) {
    const collml_outcome failed = {NAN,   NAN, NAN, NAN, NAN, NAN, NAN, NAN, COLLML_REGIME_NONE,
                                   status};
    for (size_t i = 0; out && i < count; i++) {
        out[i] = failed;
    }
    return status;
}

static void set_impact(collml_impact *impact, double m_target, double mass_ratio, double v_ratio,
                       double angle_deg, double core_target, double core_impactor) {
    *impact = collml_default_impact;
    impact->m_target = m_target;
    impact->mass_ratio = mass_ratio;
    impact->v_ratio = v_ratio;
    impact->angle_deg = angle_deg;
    impact->core_target = core_target;
    impact->core_impactor = core_impactor;
}

static void set_outcome(const collml_answer *answer, collml_outcome *out) {
    *out = (collml_outcome){answer->xi,
                            answer->xi_sigma,
                            answer->m_largest,
                            answer->m_second,
                            answer->m_debris,
                            answer->core_largest,
                            answer->core_second,
                            answer->p_runner,
                            answer->status < 0 ? COLLML_REGIME_NONE : (int)answer->regime,
                            answer->status};
}

static inline __attribute__((always_inline)) int
predict_one(int model, const collml_impact *impact, const double *draw, collml_outcome *out) {
    const collml_model_entry *entry = collml_model_find(model);
    if (!out || !entry) {
        return fail(out ? COLLML_BAD_MODEL : COLLML_NULL_POINTER, 1, out);
    }
    collml_answer answer;
    const int status = answer_one(entry, impact, draw, OUTCOME_OUTPUTS, &answer);
    set_outcome(&answer, out);
    return status;
}

int collml_predict(double m_target, double mass_ratio, double v_ratio, double angle_deg,
                   collml_outcome *out) {
    return collml_predict_with(COLLML_MODEL_DEFAULT, m_target, mass_ratio, v_ratio, angle_deg,
                               COLLML_DEFAULT_CORE, COLLML_DEFAULT_CORE, out);
}

int collml_predict_with(int model, double m_target, double mass_ratio, double v_ratio,
                        double angle_deg, double core_target, double core_impactor,
                        collml_outcome *out) {
    collml_impact impact;
    set_impact(&impact, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor);
    return predict_one(model, &impact, NULL, out);
}

int collml_predict_committed(int model, double m_target, double mass_ratio, double v_ratio,
                             double angle_deg, double core_target, double core_impactor,
                             double draw, collml_outcome *out) {
    collml_impact impact;
    set_impact(&impact, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor);
    return predict_one(model, &impact, &draw, out);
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
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        collml_impact impacts[COLLML_BLOCK];
        collml_answer answers[COLLML_BLOCK];
        const int rows = block_size(start, count);
        for (int i = 0; i < rows; i++) {
            const size_t row = start + (size_t)i;
            set_impact(&impacts[i], m_target[row], mass_ratio[row], v_ratio[row], angle_deg[row],
                       core_target ? core_target[row] : COLLML_DEFAULT_CORE,
                       core_impactor ? core_impactor[row] : COLLML_DEFAULT_CORE);
        }
        overall = worse_status(
            overall, collml_answer_block(entry, rows, impacts, NULL, OUTCOME_OUTPUTS, answers));
        for (int i = 0; i < rows; i++) {
            set_outcome(&answers[i], &out[start + (size_t)i]);
        }
    }
    return overall;
}
