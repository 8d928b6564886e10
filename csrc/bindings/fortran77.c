/* Predicting, names and versions, for Fortran 77. */
#include "bindings/fortran77.h"

#include "api/predict.h"

enum {
    OUTCOME_REALS = offsetof(collml_outcome, regime) / sizeof(double),
    BATCH_ROWS = 64
};

static void write_outcome(const collml_outcome *outcome, double *reals, int *regime, int *status) {
    memcpy(reals, outcome, OUTCOME_REALS * sizeof(double));
    *regime = outcome->regime;
    *status = outcome->status;
}

COLLML_API void collml_predict_(const double *m_target, const double *mass_ratio,
                                const double *v_ratio, const double *angle_deg, double *xi,
                                double *xi_sigma, int *ierr) {
    collml_impact impact = collml_default_impact;
    impact.m_target = *m_target;
    impact.mass_ratio = *mass_ratio;
    impact.v_ratio = *v_ratio;
    impact.angle_deg = *angle_deg;
    collml_answer answer;
    *ierr = answer_one(&collml_model_default, &impact, NULL,
                       COLLML_WANT(COLLML_OUT_XI) | COLLML_WANT(COLLML_OUT_XI_SIGMA), &answer);
    *xi = answer.xi;
    *xi_sigma = answer.xi_sigma;
}

COLLML_API void collml_predict_with_(const int *model, const double *m_target,
                                     const double *mass_ratio, const double *v_ratio,
                                     const double *angle_deg, const double *core_target,
                                     const double *core_impactor, double *outcome, int *regime,
                                     int *ierr) {
    collml_outcome out;
    collml_predict_with(*model, *m_target, *mass_ratio, *v_ratio, *angle_deg, *core_target,
                        *core_impactor, &out);
    write_outcome(&out, outcome, regime, ierr);
}

COLLML_API void collml_predict_committed_(const int *model, const double *m_target,
                                          const double *mass_ratio, const double *v_ratio,
                                          const double *angle_deg, const double *core_target,
                                          const double *core_impactor, const double *draw,
                                          double *outcome, int *regime, int *ierr) {
    collml_outcome out;
    collml_predict_committed(*model, *m_target, *mass_ratio, *v_ratio, *angle_deg, *core_target,
                             *core_impactor, *draw, &out);
    write_outcome(&out, outcome, regime, ierr);
}

COLLML_API void collml_predict_batch_(const int *model, const int *count, const double *m_target,
                                      const double *mass_ratio, const double *v_ratio,
                                      const double *angle_deg, const double *core_target,
                                      const double *core_impactor, double *outcomes, int *regimes,
                                      int *statuses, int *ierr) {
    *ierr = *count < 0 ? COLLML_BAD_SIZE : COLLML_OK;
    for (ptrdiff_t start = 0; start < *count; start += BATCH_ROWS) {
        collml_outcome out[BATCH_ROWS];
        const ptrdiff_t rows = *count - start < BATCH_ROWS ? *count - start : BATCH_ROWS;
        const int status = collml_predict_batch(
            *model, (size_t)rows, m_target + start, mass_ratio + start, v_ratio + start,
            angle_deg + start, core_target + start, core_impactor + start, out);
        *ierr = worse_status(*ierr, status);
        for (ptrdiff_t i = start; i < start + rows; i++) {
            write_outcome(&out[i - start], &outcomes[i * OUTCOME_REALS], &regimes[i], &statuses[i]);
        }
    }
}

COLLML_API void collml_predict_general_(const int *model, const int *given, const int *inputs,
                                        const double *values, const int *wanted, const int *outputs,
                                        double *results, int *ierr) {
    *ierr = collml_predict_indexed(1, *model, 1, *given, inputs, values, *wanted, outputs, results,
                                   NULL);
}

COLLML_API void collml_predict_general_batch_(const int *model, const int *count, const int *given,
                                              const int *inputs, const double *values,
                                              const int *wanted, const int *outputs,
                                              double *results, int *statuses, int *ierr) {
    *ierr = *count < 0 ? COLLML_BAD_SIZE
                       : collml_predict_indexed(1, *model, (size_t)*count, *given, inputs, values,
                                                *wanted, outputs, results, statuses);
}

COLLML_API void collml_input_name_(const int *model, const int *input, char *text, size_t length) {
    write_text(*input > 0 ? collml_input_name(*model, *input - 1) : NULL, text, length);
}

COLLML_API void collml_output_name_(const int *output, char *text, size_t length) {
    write_text(*output > 0 ? collml_output_name(*output - 1) : NULL, text, length);
}

COLLML_API void collml_status_message_(const int *status, char *text, size_t length) {
    write_text(collml_status_message(*status), text, length);
}

COLLML_API void collml_regime_name_(const int *regime, char *text, size_t length) {
    write_text(collml_regime_name(*regime), text, length);
}

COLLML_API void collml_model_name_(const int *model, char *text, size_t length) {
    write_text(collml_model_name(*model), text, length);
}

COLLML_API void collml_model_fingerprint_(const int *model, char *text, size_t length) {
    write_text(collml_model_fingerprint(*model), text, length);
}

COLLML_API void collml_version_(char *text, size_t length) {
    write_text(collml_version(), text, length);
}

/* Whether a Fortran string, which is padded with blanks, spells this name. */
static int spells(const char *text, size_t length, const char *name) {
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    return name && strlen(name) == length && memcmp(text, name, length) == 0;
}

COLLML_API void collml_model_from_name_(const char *name, int *model, size_t length) {
    *model = COLLML_BAD_MODEL;
    for (int i = 0; i < COLLML_MODEL_COUNT; i++) {
        *model = spells(name, length, collml_model_name(i)) ? i : *model;
    }
}

COLLML_API void collml_input_from_name_(const int *model, const char *name, int *input,
                                        size_t length) {
    *input = collml_input_from_name(*model, NULL);
    for (int i = 0; i < COLLML_IN_OWN + COLLML_MAX_OWN; i++) {
        *input = spells(name, length, collml_input_name(*model, i)) ? i + 1 : *input;
    }
}
