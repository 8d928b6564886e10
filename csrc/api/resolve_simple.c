/* The simple forms of resolving, whose structs are frozen. */
#include "api/resolve.h"

#include <string.h>

enum {
    HIT_REALS = COLLML_RESULT_COUNT
};

static const double *as_array(const collml_settings *settings, double *values) {
    if (!settings) {
        return NULL;
    }
    memcpy(values, settings, COLLML_SETTING_MODEL * sizeof(double));
    values[COLLML_SETTING_MODEL] = settings->model;
    values[COLLML_SETTING_CONFIRMED] = settings->confirmed != 0;
    return values;
}

int collml_settings_init(int units, collml_settings *settings) {
    if (!settings) {
        return COLLML_NULL_POINTER;
    }
    double values[FROZEN_SETTINGS];
    const int status = collml_settings_general(units, FROZEN_SETTINGS, values);
    memcpy(settings, values, COLLML_SETTING_MODEL * sizeof(double));
    settings->model = (int)values[COLLML_SETTING_MODEL];
    settings->confirmed = (int)values[COLLML_SETTING_CONFIRMED];
    return status;
}

int collml_resolve(const collml_settings *settings, const collml_body *a, const collml_body *b,
                   double draw, collml_hit *hit) {
    if (!hit) {
        return COLLML_NULL_POINTER;
    }
    double values[FROZEN_SETTINGS];
    double bodies[COLLML_PARTS * FROZEN_FIELDS];
    double results[FROZEN_RESULTS];
    hit->status = collml_resolve_general(FROZEN_SETTINGS, as_array(settings, values), FROZEN_FIELDS,
                                         (const double *)a, (const double *)b, draw, bodies,
                                         FROZEN_RESULTS, results);
    memcpy(hit, bodies, offsetof(collml_hit, debris_axis));
    memcpy((char *)hit + offsetof(collml_hit, debris_axis), results, HIT_REALS * sizeof(double));
    hit->count = (int)results[COLLML_RESULT_COUNT];
    hit->target = (int)results[COLLML_RESULT_TARGET];
    hit->regime = (int)results[COLLML_RESULT_REGIME];
    return hit->status;
}

int collml_fragment(const collml_settings *settings, const collml_hit *hit, int max_count,
                    collml_body *fragments, int *count) {
    double values[FROZEN_SETTINGS];
    double bodies[COLLML_PARTS * FROZEN_FIELDS] = {0};
    double results[FROZEN_RESULTS] = {0};
    if (hit) {
        memcpy(bodies, hit, offsetof(collml_hit, debris_axis));
        memcpy(results, (const char *)hit + offsetof(collml_hit, debris_axis),
               HIT_REALS * sizeof(double));
        results[COLLML_RESULT_COUNT] = hit->count;
        results[COLLML_RESULT_STATUS] = hit->status;
    }
    return collml_fragment_general(FROZEN_SETTINGS, as_array(settings, values), FROZEN_FIELDS,
                                   hit ? bodies : NULL, FROZEN_RESULTS, results, max_count,
                                   (double *)fragments, count);
}
