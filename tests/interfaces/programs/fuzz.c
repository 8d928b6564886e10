/* fuzz CALLS SEED: random and extreme calls, with floating-point traps on. Exits with 1 if a usable
 * status comes with an impossible number, or an error with a plausible one. */
#define _GNU_SOURCE
#include "random.h"

#include <collml.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 80,
    MOST_FRAGMENTS = 12
};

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

static void check_outcome(const collml_outcome *out) {
    const double values[] = {1 - out->xi,   out->xi_sigma,     out->m_largest,   out->m_second,
                             out->m_debris, out->core_largest, out->core_second, out->p_runner};
    for (int i = 0; i < 8; i++) {
        require(out->status < 0 ? isnan(values[i]) : isfinite(values[i]) && values[i] >= 0,
                "outcome");
    }
    usable += out->status >= 0;
}

static void check_body(const collml_body *body) {
    double values[12];
    memcpy(values, body, sizeof values);
    for (int i = 0; i < 12; i++) {
        require(isfinite(values[i]), "a body is not finite");
    }
    require(body->mass >= 0 && body->radius >= 0 && body->core >= 0 && body->core <= 1, "body");
}

static void fuzz_predict(size_t rows) {
    double in[6][MOST_ROWS];
    collml_outcome out[MOST_ROWS];
    for (size_t i = 0; i < MOST_ROWS && (i < rows || i == 0); i++) {
        in[0][i] = decades(-8, 2);
        in[1][i] = one_in(2) ? decades(-9, 0) : decades(-1, 0);
        in[2][i] = decades(-0.3, 2);
        in[3][i] = or_extreme(uniform(&state, 0, 90));
        in[4][i] = or_extreme(uniform(&state, 0, 1));
        in[5][i] = or_extreme(uniform(&state, 0, 1));
    }
    collml_outcome *to = one_in(1000) ? NULL : out;
    int status;
    if (rows != 1) {
        status = collml_predict_batch(any_model(), rows, in[0], one_in(100) ? NULL : in[1], in[2],
                                      in[3], one_in(4) ? NULL : in[4], in[5], to);
    } else if (one_in(2)) {
        status = collml_predict(in[0][0], in[1][0], in[2][0], in[3][0], to);
    } else {
        status =
            collml_predict_committed(any_model(), in[0][0], in[1][0], in[2][0], in[3][0], in[4][0],
                                     in[5][0], or_extreme(uniform(&state, 0, 1)), to);
    }
    require(to || rows == 0 || status < 0, "a null output was accepted");
    require(strcmp(collml_status_message(status), collml_status_message(99)) != 0, "status");
    for (size_t i = 0; to && i < rows; i++) {
        check_outcome(&out[i]);
    }
}

static double rarely_extreme(double typical) {
    return one_in(3) ? or_extreme(typical) : typical;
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

static void fuzz_resolve(void) {
    collml_settings settings;
    collml_settings_init(one_in(20) ? (int)(next_bits(&state) % 7) - 1 : 0, &settings);
    settings.G = rarely_extreme(settings.G);
    settings.earth_mass = rarely_extreme(settings.earth_mass);
    settings.inflation = one_in(4) ? decades(0, 6) : 1;
    settings.radius_exponent = one_in(4) ? or_extreme(uniform(&state, 0.25, 0.5)) : 1.0 / 3;
    settings.min_mass = one_in(2) ? decades(18, 25) : 0;
    settings.model = any_model();
    settings.confirmed = one_in(2);
    const collml_body a = any_body();
    const collml_body b = any_body();
    collml_hit hit;
    const int status = collml_resolve(one_in(1000) ? NULL : &settings, one_in(1000) ? NULL : &a, &b,
                                      rarely_extreme(uniform(&state, 0, 1)), &hit);
    collml_body fragments[MOST_FRAGMENTS];
    int count = -1;
    const int room = (int)(next_bits(&state) % (MOST_FRAGMENTS + 1));
    const int split = collml_fragment(&settings, &hit, room, fragments, &count);
    if (status < 0) {
        require(isnan(hit.remnants[0].mass) && split < 0 && count == 0, "a failed hit");
        return;
    }
    usable++;
    require(split == COLLML_OK || room == 0, "a good hit was refused");
    require(isfinite(hit.v_ratio + hit.orbital_energy + hit.energy_loss) && hit.energy_loss >= 0,
            "hit");
    check_body(&hit.debris);
    double mass = 0;
    for (int i = 0; i < hit.count + count; i++) {
        const collml_body *body = i < hit.count ? &hit.remnants[i] : &fragments[i - hit.count];
        check_body(body);
        mass += body->mass;
    }
    require(room == 0 || fabs(mass - a.mass - b.mass) <= 1e-12 * mass, "mass is not conserved");
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: fuzz CALLS SEED");
    const long calls = strtol(argv[1], NULL, 10);
    state = strtoull(argv[2], NULL, 10);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    for (long call = 0; call < calls; call++) {
        if (one_in(3)) {
            fuzz_resolve();
        } else {
            fuzz_predict(one_in(30) ? next_bits(&state) % MOST_ROWS : 1);
        }
    }
    printf("%ld calls, %ld usable results\n", calls, usable);
    return 0;
}
