#ifndef FUZZ_RESOLVE_H
#define FUZZ_RESOLVE_H

#include "values.h"

enum {
    MOST_FRAGMENTS = 12,
    FROZEN_FIELDS = sizeof(collml_body) / sizeof(double)
};

static void check_body(const collml_body *body) {
    double fields[FROZEN_FIELDS];
    memcpy(fields, body, sizeof fields);
    check_fields(fields, FROZEN_FIELDS);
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

static void any_settings(double *settings) {
    collml_settings_general(COLLML_UNITS_SI, COLLML_SETTING_FIELDS, settings);
    settings[COLLML_SETTING_INFLATION] = one_in(4) ? decades(0, 6) : 1;
    settings[COLLML_SETTING_RADIUS_EXPONENT] = one_in(2) ? 0 : uniform(&state, 0.25, 0.5);
    settings[COLLML_SETTING_MIN_MASS] = one_in(2) ? decades(18, 25) : 0;
    settings[COLLML_SETTING_MODEL] = any_model();
    settings[COLLML_SETTING_CONFIRMED] = one_in(2);
    settings[COLLML_SETTING_MIN_RUNNER] = one_in(2) ? decades(18, 25) : 0;
    settings[COLLML_SETTING_DUST] = one_in(2) ? one_in(4) : uniform(&state, 0, 1);
    settings[COLLML_SETTING_MAX_BODIES] = 1 + below(2 * MOST_FRAGMENTS);
    settings[COLLML_SETTING_SCATTER] = one_in(2);
    const int changed = below(COLLML_SETTING_FIELDS);
    settings[changed] = or_extreme(settings[changed]);
    settings[COLLML_SETTING_MAX_FRAGMENTS] =
        one_in(50) ? COLLML_MAX_FRAGMENTS : below(MOST_FRAGMENTS);
}

/* The mass of a material in a body, or with COLLML_BODY_MASS the whole of it. */
static double amount(const double *body, int field) {
    return body[COLLML_BODY_MASS] * (field == COLLML_BODY_MASS ? 1 : body[field]);
}

static void check_parts(int fields, const double *a, const double *b, const double *bodies,
                        const double *results) {
    if (results[COLLML_RESULT_STATUS] < 0) {
        require(isnan(bodies[COLLML_BODY_MASS]) && isnan(results[COLLML_RESULT_XI]),
                "a failed pair");
        return;
    }
    usable++;
    for (int i = 0; i < COLLML_RESULT_FIELDS; i++) {
        require(isfinite(results[i]), "a result is not finite");
    }
    const int fragments = (int)results[COLLML_RESULT_FRAGMENTS];
    const int conserved[] = {COLLML_BODY_MASS, COLLML_BODY_CORE, COLLML_BODY_WATER};
    for (int k = 0; k < 3 && conserved[k] < fields; k++) {
        double change = -amount(a, conserved[k]) - amount(b, conserved[k]);
        for (int i = 0; i < COLLML_PARTS + fragments; i++) {
            check_fields(&bodies[i * fields], fields);
            change += i == COLLML_PART_DEBRIS && fragments
                          ? 0
                          : amount(&bodies[i * fields], conserved[k]);
        }
        require(fabs(change) <= 1e-12 * (*a + *b), "mass or a material is not conserved");
    }
}

static void fuzz_resolve_general(size_t rows) {
    double settings[COLLML_SETTING_FIELDS];
    any_settings(settings);
    const int setting_count =
        one_in(8) ? or_any(COLLML_SETTING_MAX_FRAGMENTS + 1) : COLLML_SETTING_FIELDS;
    const size_t fields = one_in(4) ? FROZEN_FIELDS : COLLML_BODY_FIELDS;
    const int fragments =
        setting_count > COLLML_SETTING_MAX_FRAGMENTS && setting_count <= COLLML_SETTING_FIELDS
            ? (int)settings[COLLML_SETTING_MAX_FRAGMENTS]
            : 0;
    const size_t each = (size_t)(COLLML_PARTS + fragments) * fields;
    double *pairs = doubles(2 * rows * fields);
    double *draws = doubles(rows);
    double *bodies = doubles(rows * each);
    double *results = doubles(rows * COLLML_RESULT_FIELDS);
    for (size_t i = 0; i < 2 * rows; i++) {
        double body[COLLML_BODY_FIELDS];
        any_fields(body);
        memcpy(&pairs[i * fields], body, fields * sizeof *body);
        draws[i / 2] = rarely_extreme(uniform(&state, 0, 1));
    }
    const double *b = &pairs[rows * fields];
    const int status =
        rows == 1
            ? collml_resolve_general(setting_count, settings, (int)fields, pairs, b, *draws, bodies,
                                     COLLML_RESULT_FIELDS, results)
            : collml_resolve_batch(setting_count, settings, rows, (int)fields, pairs, b,
                                   one_in(4) ? NULL : draws, bodies, COLLML_RESULT_FIELDS, results);
    for (size_t i = 0; status >= 0 && i < rows; i++) {
        check_parts((int)fields, &pairs[i * fields], &b[i * fields], &bodies[i * each],
                    &results[i * COLLML_RESULT_FIELDS]);
    }
    if (rows == 1 && status < 0 && status != COLLML_BAD_SIZE) {
        check_parts((int)fields, pairs, b, bodies, results);
    }
    free(pairs);
    free(draws);
    free(bodies);
    free(results);
}

static void fuzz_radius(void) {
    double radius;
    const int status = collml_radius(decades(-12, 3), or_extreme(uniform(&state, 0, 1)),
                                     or_extreme(uniform(&state, 0, 0.5)), &radius);
    require(status < 0 ? isnan(radius) : isfinite(radius) && radius >= 0, "radius");
}

#endif
