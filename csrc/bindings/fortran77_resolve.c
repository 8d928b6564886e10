/* Resolving, for Fortran 77. */
#include "bindings/fortran77.h"

enum {
    SETTINGS_REALS = offsetof(collml_settings, model) / sizeof(double),
    HIT_REALS = offsetof(collml_hit, count) / sizeof(double)
};

static collml_settings read_settings(const double *reals) {
    collml_settings settings;
    memcpy(&settings, reals, SETTINGS_REALS * sizeof(double));
    settings.model = whole(reals[SETTINGS_REALS]);
    settings.confirmed = whole(reals[SETTINGS_REALS + 1]) != 0;
    return settings;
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

COLLML_API void collml_settings_general_(const int *units, const int *setting_count,
                                         double *settings, int *ierr) {
    *ierr = collml_settings_general(*units, *setting_count, settings);
}

COLLML_API void collml_resolve_general_(const int *setting_count, const double *settings,
                                        const int *fields, const double *a, const double *b,
                                        const double *draw, double *bodies, const int *result_count,
                                        double *results, int *ierr) {
    *ierr = collml_resolve_general(*setting_count, settings, *fields, a, b, *draw, bodies,
                                   *result_count, results);
}

COLLML_API void collml_resolve_batch_(const int *setting_count, const double *settings,
                                      const int *count, const int *fields, const double *a,
                                      const double *b, const double *draws, double *bodies,
                                      const int *result_count, double *results, int *ierr) {
    *ierr = *count < 0 ? COLLML_BAD_SIZE
                       : collml_resolve_batch(*setting_count, settings, (size_t)*count, *fields, a,
                                              b, draws, bodies, *result_count, results);
}

COLLML_API void collml_fragment_general_(const int *setting_count, const double *settings,
                                         const int *fields, const double *bodies,
                                         const int *result_count, const double *results,
                                         const int *max_count, double *fragments, int *count,
                                         int *ierr) {
    *ierr = collml_fragment_general(*setting_count, settings, *fields, bodies, *result_count,
                                    results, *max_count, fragments, count);
}

COLLML_API void collml_radius_(const double *mass, const double *core, const double *water,
                               double *radius, int *ierr) {
    *ierr = collml_radius(*mass, *core, *water, radius);
}

COLLML_API void collml_radius_batch_(const int *count, const double *mass, const double *core,
                                     const double *water, double *radius, int *ierr) {
    *ierr = *count < 0 ? COLLML_BAD_SIZE
                       : collml_radius_batch((size_t)*count, mass, core, water, radius);
}
