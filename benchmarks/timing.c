/* Timing loops for collml and its peer. Each returns nanoseconds a collision. */
#define _POSIX_C_SOURCE 199309L
#include "peer/collresolve.h"

#include "peer/accretion_efficiency.h"
#include "peer/collision_classifier.h"

#include <collml.h>
#include <math.h>
#include <stddef.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

/* `columns` holds the four inputs, one after the other. */
double time_predict(int model, size_t count, const double *columns, collml_outcome *out) {
    const double start = now();
    for (size_t i = 0; i < count; i++) {
        collml_predict_with(model, columns[i], columns[count + i], columns[2 * count + i],
                            columns[3 * count + i], COLLML_DEFAULT_CORE, COLLML_DEFAULT_CORE, out);
    }
    return (now() - start) / (double)count;
}

double time_batch(int model, size_t count, const double *columns, collml_outcome *out) {
    const double start = now();
    collml_predict_batch(model, count, columns, columns + count, columns + 2 * count,
                         columns + 3 * count, NULL, NULL, out);
    return (now() - start) / (double)count;
}

/* The general predict, with the first `wanted` outputs, in calls of `rows` collisions. `values` has
 * every built-in input for each collision in turn. */
double time_general(int wanted, size_t rows, size_t count, const double *values, double *results) {
    int indices[COLLML_INPUTS + COLLML_OUTPUTS];
    for (int i = 0; i < COLLML_INPUTS + COLLML_OUTPUTS; i++) {
        indices[i] = i;
    }
    int worst = 0;
    const double start = now();
    for (size_t i = 0; i < count; i += rows) {
        worst |= collml_predict_general_batch(COLLML_MODEL_DEFAULT, rows, COLLML_INPUTS, indices,
                                              &values[i * COLLML_INPUTS], wanted, indices, results,
                                              NULL) < 0;
    }
    return worst ? NAN : (now() - start) / (double)count;
}

/* `pairs` holds two bodies a collision, in SI, the heavier first. */
double time_resolve(size_t count, const collml_body *pairs) {
    collml_settings settings;
    collml_hit hit;
    collml_settings_init(COLLML_UNITS_SI, &settings);
    int worst = 0;
    const double start = now();
    for (size_t i = 0; i < count; i++) {
        const int status = collml_resolve(&settings, &pairs[2 * i], &pairs[2 * i + 1], 0.5, &hit);
        worst |= status < 0 || status == COLLML_NO_COLLISION;
    }
    return worst ? NAN : (now() - start) / (double)count;
}

/* `a` and `b` hold COLLML_BODY_FIELDS a collision, in SI. */
double time_resolve_batch(size_t count, const double *a, const double *b, double *bodies,
                          double *results) {
    double settings[COLLML_SETTING_FIELDS];
    collml_settings_general(COLLML_UNITS_SI, COLLML_SETTING_FIELDS, settings);
    const double start = now();
    const int status =
        collml_resolve_batch(COLLML_SETTING_FIELDS, settings, count, COLLML_BODY_FIELDS, a, b, NULL,
                             bodies, COLLML_RESULT_FIELDS, results);
    return status < 0 ? NAN : (now() - start) / (double)count;
}

double time_peer_predict(size_t count, const double *columns) {
    const double start = now();
    for (size_t i = 0; i < count; i++) {
        const double inputs[] = {log10(columns[i]), columns[count + i], columns[3 * count + i],
                                 columns[2 * count + i]};
        double scores[3];
        double efficiencies[2];
        int label;
        collision_classifier(inputs, &label, scores);
        accretion_efficiency(inputs, efficiencies);
    }
    return (now() - start) / (double)count;
}

double time_peer_resolve(size_t count, const collml_body *pairs) {
    struct collresolve_conf *conf = collresolve_conf_new();
    collresolve_conf_unit_si(conf);
    collresolve_conf_model(conf, COLLRESOLVE_MODEL_C2019);
    int worst = 0;
    const double start = now();
    for (size_t i = 0; i < count; i++) {
        struct collresolve_body bodies[2];
        struct collresolve_body remnants[3];
        memcpy(&bodies[0], &pairs[2 * i], sizeof bodies[0]); /* the same leading fields */
        memcpy(&bodies[1], &pairs[2 * i + 1], sizeof bodies[1]);
        worst |= collresolve_resolve(conf, bodies[0], bodies[1], 2, remnants) < 0;
    }
    const double elapsed = now() - start;
    collresolve_conf_free(conf);
    return worst ? NAN : elapsed / (double)count;
}
