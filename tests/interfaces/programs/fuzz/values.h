/* Typical, extreme and impossible arguments. */
#ifndef FUZZ_VALUES_H
#define FUZZ_VALUES_H

#include "../random.h"

#include <collml.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state;
static long usable;

static void require(int holds, const char *what) {
    if (!holds) {
        printf("%s, at state %llu\n", what, (unsigned long long)state);
        exit(1);
    }
}

static int one_in(unsigned chances) {
    return next_bits(&state) % chances == 0;
}

/* Usually `typical`; else an edge, any magnitude, or any bits at all. */
static double or_extreme(double typical) {
    static const double edges[] = {0,       -0.0, 5e-324, DBL_MIN,   1e-50,   1e-30,
                                   1,       90,   1e30,   1e50,      1e100,   -1,
                                   DBL_MAX, NAN,  -1e50,  -INFINITY, INFINITY};
    if (!one_in(12)) {
        return typical;
    }
    if (one_in(2)) {
        return edges[next_bits(&state) % (sizeof edges / sizeof edges[0])];
    }
    const uint64_t bits = next_bits(&state);
    double any;
    memcpy(&any, &bits, sizeof any);
    return one_in(2) ? any : pow(10, uniform(&state, -50, 50));
}

static double decades(double low, double high) {
    return or_extreme(pow(10, uniform(&state, low, high)));
}

static int any_model(void) {
    /* The paper's ensemble is slow, so it comes up less often. */
    return one_in(16) ? (int)(next_bits(&state) % 7) - 1 : COLLML_MODEL_DEFAULT;
}

static double rarely_extreme(double typical) {
    return one_in(3) ? or_extreme(typical) : typical;
}

static int below(int count) {
    return (int)(next_bits(&state) % (uint64_t)count);
}

/* Usually `typical`; else any integer, near it or far. */
static int or_any(int typical) {
    return !one_in(60) ? typical : one_in(2) ? typical + below(5) - 2 : (int)next_bits(&state);
}

/* On the heap and of the exact size, so that the sanitizer sees any access beyond it. */
static double *doubles(size_t count) {
    double *values = malloc(count ? count * sizeof *values : 1);
    require(values != NULL, "out of memory");
    return values;
}

static collml_body any_body(void) {
    collml_body body;
    body.mass = decades(20, 26);
    body.radius = decades(6, 7);
    body.core = rarely_extreme(uniform(&state, 0, 1));
    const double speed = pow(10, uniform(&state, 2, 5));
    const int axes = one_in(8) ? 1 : 3; /* exactly head-on */
    for (int k = 0; k < 3; k++) {
        body.pos[k] = rarely_extreme(k < axes ? uniform(&state, -5e6, 5e6) : 0);
        body.vel[k] = rarely_extreme(k < axes ? uniform(&state, -speed, speed) : 0);
        body.spin[k] = rarely_extreme(k < axes ? uniform(&state, -1e30, 1e30) : 0);
    }
    return body;
}

/* A body as an array of COLLML_BODY_FIELDS. */
static void any_fields(double *fields) {
    const collml_body body = any_body();
    memcpy(fields, &body, sizeof body);
    fields[COLLML_BODY_CORE] = rarely_extreme(uniform(&state, 0, 0.6));
    fields[COLLML_BODY_WATER] = one_in(2) ? 0 : rarely_extreme(uniform(&state, 0, 0.42));
}

static void check_fields(const double *body, int fields) {
    for (int i = 0; i < fields; i++) {
        require(isfinite(body[i]), "a body is not finite");
    }
    const double water = fields > COLLML_BODY_WATER ? body[COLLML_BODY_WATER] : 0;
    require(body[COLLML_BODY_MASS] >= 0 && body[COLLML_BODY_RADIUS] >= 0, "a negative body");
    require(body[COLLML_BODY_CORE] >= 0 && water >= 0 && body[COLLML_BODY_CORE] + water <= 1 + 2e-9,
            "an impossible composition");
}

#endif
