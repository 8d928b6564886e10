/* Entry points for Fortran callers that use no module: lower case, a trailing underscore, every
 * argument by reference, and string lengths appended by value. Structs become double precision
 * arrays, whose indices fortran/collml.inc names. */
#include "api/checks.h"

#include <math.h>
#include <stddef.h>

enum {
    OUTCOME_REALS = offsetof(collml_outcome, regime) / sizeof(double),
    SETTINGS_REALS = offsetof(collml_settings, model) / sizeof(double),
    HIT_REALS = offsetof(collml_hit, count) / sizeof(double),
    BATCH_ROWS = 64
};

/* An integer that an array holds as a real; -1, which is valid nowhere, if it is not one. */
static int whole(double value) {
    return within(value, 0, 1000) && value == floor(value) ? (int)value : -1;
}

static void write_text(const char *text, char *to, size_t length) {
    const size_t size = text ? strlen(text) : 0;
    for (size_t i = 0; i < length; i++) {
        to[i] = (char)(i < size ? text[i] : ' ');
    }
}

static void write_outcome(const collml_outcome *outcome, double *reals, int *regime, int *status) {
    memcpy(reals, outcome, OUTCOME_REALS * sizeof(double));
    *regime = outcome->regime;
    *status = outcome->status;
}

static collml_settings read_settings(const double *reals) {
    collml_settings settings;
    memcpy(&settings, reals, SETTINGS_REALS * sizeof(double));
    settings.model = whole(reals[SETTINGS_REALS]);
    settings.confirmed = whole(reals[SETTINGS_REALS + 1]) != 0;
    return settings;
}

COLLML_API void collml_predict_(const double *m_target, const double *mass_ratio,
                                const double *v_ratio, const double *angle_deg, double *xi,
                                double *xi_sigma, int *ierr) {
    collml_outcome out;
    *ierr = collml_predict(*m_target, *mass_ratio, *v_ratio, *angle_deg, &out);
    *xi = out.xi;
    *xi_sigma = out.xi_sigma;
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

COLLML_API void collml_settings_init_(const int *units, double *settings, int *ierr) {
    collml_settings defaults;
    *ierr = collml_settings_init(*units, &defaults);
    memcpy(settings, &defaults, SETTINGS_REALS * sizeof(double));
    settings[SETTINGS_REALS] = defaults.model;
    settings[SETTINGS_REALS + 1] = defaults.confirmed;
}

COLLML_API void collml_resolve_(const double *settings, const collml_body *a, const collml_body *b,
                                const double *draw, double *hit, int *ierr) {
    const collml_settings chosen = read_settings(settings);
    collml_hit result;
    *ierr = collml_resolve(&chosen, a, b, *draw, &result);
    memcpy(hit, &result, HIT_REALS * sizeof(double));
    hit[HIT_REALS] = result.count;
    hit[HIT_REALS + 1] = result.target;
    hit[HIT_REALS + 2] = result.regime;
    hit[HIT_REALS + 3] = result.status;
}

COLLML_API void collml_fragment_(const double *settings, const double *hit, const int *max_count,
                                 collml_body *fragments, int *count, int *ierr) {
    const collml_settings chosen = read_settings(settings);
    collml_hit result = {.count = whole(hit[HIT_REALS]), .status = whole(hit[HIT_REALS + 3])};
    memcpy(&result, hit, HIT_REALS * sizeof(double));
    *ierr = collml_fragment(&chosen, &result, *max_count, fragments, count);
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

COLLML_API void collml_model_from_name_(const char *name, int *model, size_t length) {
    char terminated[32] = {0};
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    memcpy(terminated, name, length < sizeof terminated ? length : 0);
    *model = collml_model_from_name(terminated);
}
