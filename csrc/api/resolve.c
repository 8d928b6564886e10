/* The general forms of resolving: checks bodies, asks the model about their impact, and hands its
 * answer to resolve/. */
#include "api/resolve.h"
#include "api/checks.h"
#include "api/predict.h"
#include "models/outcome.h"

#include <float.h>

/* What a collision leaves may be somewhat larger, or further out, than what goes in. */
#define PRODUCT_SLACK 1e25

/* Of the impactor's mass. */
#define TRACE 0.01

static int vector_within(const double *values, double limit) {
    return within(values[0], -limit, limit) && within(values[1], -limit, limit) &&
           within(values[2], -limit, limit);
}

static inline int read_body(int fields, const double *values, double slack, int may_be_point,
                            sphere *body) {
    const double most = LARGEST_MAGNITUDE * slack;
    const double least = SMALLEST_MAGNITUDE / slack;
    body->mass = values[COLLML_BODY_MASS];
    body->radius = values[COLLML_BODY_RADIUS];
    body->pos = from(&values[COLLML_BODY_POS]);
    body->vel = from(&values[COLLML_BODY_VEL]);
    body->spin = from(&values[COLLML_BODY_SPIN]);
    if (!within(body->mass, 0, most) || (body->mass > 0 && body->mass < least)) {
        return COLLML_BAD_MASS;
    }
    if (!within(body->radius, 0, most) ||
        (body->radius < least && body->mass > 0 && !(may_be_point && body->radius == 0))) {
        return COLLML_BAD_RADIUS;
    }
    double sum = 0;
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        const int field = collml_materials[material].field;
        body->fractions[material] =
            field < fields ? values[field] : collml_materials[material].fraction;
        if (!within(body->fractions[material], 0, smaller(1 + BODY_FRACTION_SLACK - sum, 1))) {
            return collml_materials[material].status;
        }
        sum += body->fractions[material];
    }
    if (!vector_within(&values[COLLML_BODY_POS], most)) {
        return COLLML_BAD_POS;
    }
    if (!vector_within(&values[COLLML_BODY_VEL], most)) {
        return COLLML_BAD_VEL;
    }
    return vector_within(&values[COLLML_BODY_SPIN], most * most) ? COLLML_OK : COLLML_BAD_SPIN;
}

static void write_bodies(int count, const sphere *bodies, int fields, double *values) {
    for (const sphere *body = bodies; body < bodies + count; body++, values += fields) {
        values[COLLML_BODY_MASS] = body->mass;
        values[COLLML_BODY_RADIUS] = body->radius;
        put(&values[COLLML_BODY_POS], body->pos);
        put(&values[COLLML_BODY_VEL], body->vel);
        put(&values[COLLML_BODY_SPIN], body->spin);
        for (int material = 0; material < COLLML_MATERIALS; material++) {
            if (collml_materials[material].field < fields) {
                values[collml_materials[material].field] = body->fractions[material];
            }
        }
    }
}

static int check_sizes(int fields, int result_count) {
    return fields >= FROZEN_FIELDS && fields <= COLLML_BODY_FIELDS && result_count >= 0 &&
                   result_count <= COLLML_RESULT_FIELDS
               ? COLLML_OK
               : COLLML_BAD_SIZE;
}

static int fail(int status, int fields, double *bodies, int result_count, double *results) {
    for (int i = 0; bodies && i < COLLML_PARTS * fields; i++) {
        bodies[i] = NAN;
    }
    for (int i = 0; results && i < result_count; i++) {
        const int is_count =
            i == COLLML_RESULT_COUNT || i == COLLML_RESULT_TARGET || i == COLLML_RESULT_FRAGMENTS;
        results[i] = is_count ? 0 : NAN;
        results[i] = i == COLLML_RESULT_REGIME ? COLLML_REGIME_NONE : results[i];
        results[i] = i == COLLML_RESULT_STATUS ? status : results[i];
    }
    return status;
}

static double draw_of(const collml_pairs *pairs, size_t row) {
    return pairs->draws ? pairs->draws[row] : LIKELIER;
}

static int meet(const collml_rules *rules, const collml_pairs *pairs, size_t row,
                collml_pair *pair) {
    const int merges = rules->model == COLLML_MODEL_MERGE;
    const size_t start = row * (size_t)pairs->fields;
    int status = read_body(pairs->fields, &pairs->a[start], 1, merges, &pair->bodies[0]);
    status = status < 0 ? status
                        : read_body(pairs->fields, &pairs->b[start], 1, merges, &pair->bodies[1]);
    status = status < 0 || valid_draw(draw_of(pairs, row)) ? status : COLLML_BAD_DRAW;
    return status < 0 ? status : collml_find_contact(rules, pair);
}

/* Kept apart, so that a call without fragments needs no room for them. */
__attribute__((noinline)) static int split(const collml_rules *rules, int most, int is_cloud,
                                           random_state *random, collml_products *products,
                                           int fields, double *values) {
    sphere fragments[COLLML_MAX_FRAGMENTS];
    const int count = collml_make_fragments(rules, most, is_cloud, random, products, fragments);
    write_bodies(count, fragments, fields, values);
    return count;
}

/* A trace of debris cannot carry off a merger's excess angular momentum, and would be left spinning
 * with it. It then joins the remnant, as it would under a floor. */
static void make_parts(const collml_rules *rules, const collml_pair *pair, collml_answer *answer,
                       collml_products *products) {
    collml_share_masses(rules, pair, answer, products);
    collml_set_motion(rules, pair, products);
    const sphere *debris = &products->parts[DEBRIS];
    if (debris->mass > 0 && debris->mass < TRACE * pair->bodies[1].mass &&
        rules->max_fragments == 0 &&
        length(debris->spin) >
            BREAK_UP * debris->mass * sqrt(rules->G * debris->mass * debris->radius)) {
        collml_rules merging = *rules;
        merging.min_mass = TRACE * pair->bodies[1].mass;
        memset(products->parts, 0, sizeof products->parts);
        collml_share_masses(&merging, pair, answer, products);
        collml_set_motion(&merging, pair, products);
    }
}

/* `answer` is NULL if the model was not asked: after an error or a miss, or for a test particle. */
static int finish(const collml_rules *rules, const collml_pairs *pairs, size_t row, int status,
                  const collml_pair *pair, const collml_impact *impact, collml_answer *answer) {
    const int fields = pairs->fields;
    double *bodies =
        &pairs->bodies[row * (size_t)((COLLML_PARTS + (int)rules->max_fragments) * fields)];
    double *values = &pairs->results[row * (size_t)pairs->result_count];
    status = answer ? answer->status : status;
    if (status < 0) {
        return fail(status, fields, bodies, pairs->result_count, values);
    }
    static const collml_products none;
    collml_products products = none;
    collml_results *results = &products.results;
    results->v_ratio = pair->v_ratio;
    results->angle_deg = pair->angle_deg;
    results->speed = pair->v_ratio * sqrt(2 * rules->inflation) * pair->speed;
    results->orbital_energy = pair->energy;
    results->target = pair->swapped;
    results->status = status;
    if (!answer) {
        const int misses = status == COLLML_NO_COLLISION;
        products.parts[LARGEST] = pair->bodies[0];
        products.parts[RUNNER] = misses ? pair->bodies[1] : none.parts[RUNNER];
        products.parts[LARGEST].spin = plus(pair->bodies[0].spin, !misses, pair->bodies[1].spin);
        results->m_largest = pair->bodies[0].mass;
        results->m_second = pair->bodies[1].mass;
        results->count = 1 + misses;
        results->xi = !misses;
        results->regime = misses ? COLLML_REGIME_NONE : COLLML_REGIME_PERFECT_ACCRETION;
    } else {
        random_state random = random_from(draw_of(pairs, row));
        if (rules->scatter && draw_of(pairs, row) != LIKELIER) {
            collml_scatter(impact, &random, answer);
        }
        results->xi = answer->xi;
        results->xi_sigma = answer->xi_sigma;
        results->p_runner = answer->p_runner;
        results->regime = answer->regime;
        make_parts(rules, pair, answer, &products);
        if (rules->max_fragments > 0 && products.parts[DEBRIS].mass > 0) {
            const int most = (int)smaller(rules->max_fragments, rules->max_bodies - results->count);
            results->fragments =
                split(rules, most, makes_cloud(rules, &products), &random, &products, fields,
                      &bodies[(ptrdiff_t)COLLML_PARTS * fields]);
        }
    }
    write_bodies(COLLML_PARTS, products.parts, fields, bodies);
    memcpy(values, results, (size_t)pairs->result_count * sizeof(double));
    return status;
}

static int needs_model(int status, const collml_pair *pair) {
    return status == COLLML_OK && pair->bodies[1].mass > 0;
}

static int resolve_one(const collml_rules *rules, const collml_pairs *pairs, size_t row) {
    collml_pair pair;
    const int status = meet(rules, pairs, row, &pair);
    if (!needs_model(status, &pair)) {
        return finish(rules, pairs, row, status, &pair, NULL, NULL);
    }
    collml_impact impact;
    collml_answer answer;
    collml_describe_impact(rules, &pair, &impact);
    if (pairs->masses) {
        const double *masses = &pairs->masses[2 * row];
        answer = collml_outcome_from_masses(&impact,
                                            (masses[0] - pair.bodies[0].mass) / pair.bodies[1].mass,
                                            masses[1] / pair.bodies[1].mass);
    } else {
        const double draw = draw_of(pairs, row);
        collml_answer_block(rules->entry, 1, &impact, &draw, COLLML_WANT_ALL, &answer);
    }
    return finish(rules, pairs, row, status, &pair, &impact, &answer);
}

/* An error outranks any warning, and an earlier error a later one. */
static int graver(int so_far, int next) {
    return so_far < 0 || (next >= 0 && next < so_far) ? so_far : next;
}

__attribute__((noinline)) static int resolve_block(const collml_rules *rules,
                                                   const collml_pairs *pairs, size_t start) {
    collml_pair met[COLLML_BLOCK];
    collml_impact impacts[COLLML_BLOCK];
    collml_answer answers[COLLML_BLOCK];
    double draws[COLLML_BLOCK];
    int statuses[COLLML_BLOCK];
    const int rows = block_size(start, pairs->count);
    int asked = 0;
    for (int i = 0; i < rows; i++) {
        statuses[i] = meet(rules, pairs, start + (size_t)i, &met[i]);
        if (needs_model(statuses[i], &met[i])) {
            collml_describe_impact(rules, &met[i], &impacts[asked]);
            draws[asked++] = draw_of(pairs, start + (size_t)i);
        }
    }
    if (asked > 0) {
        collml_answer_block(rules->entry, asked, impacts, draws, COLLML_WANT_ALL, answers);
    }
    int overall = COLLML_OK;
    for (int i = 0, next = 0; i < rows; i++) {
        const int answered = needs_model(statuses[i], &met[i]);
        overall = graver(overall, finish(rules, pairs, start + (size_t)i, statuses[i], &met[i],
                                         &impacts[next], answered ? &answers[next] : NULL));
        next += answered;
    }
    return overall;
}

int collml_resolve_pairs(const collml_rules *rules, const collml_pairs *pairs) {
    const int singly = pairs->count == 1 || pairs->masses;
    int overall = COLLML_OK;
    for (size_t row = 0; row < pairs->count; row += singly ? 1 : COLLML_BLOCK) {
        overall = graver(overall, singly ? resolve_one(rules, pairs, row)
                                         : resolve_block(rules, pairs, row));
    }
    return overall;
}

static int check_and_resolve(const collml_model_entry *entry, int setting_count,
                             const double *settings, const collml_pairs *pairs) {
    if (check_sizes(pairs->fields, pairs->result_count) < 0) {
        return COLLML_BAD_SIZE;
    }
    collml_rules rules;
    int status = collml_read_rules(setting_count, settings, &rules);
    const int room = COLLML_PARTS + (status < 0 ? 0 : (int)rules.max_fragments);
    if (status >= 0 && pairs->count > 0 &&
        !(pairs->a && pairs->b && pairs->bodies && pairs->results)) {
        status = COLLML_NULL_POINTER;
    }
    if (status >= 0) {
        rules.entry = entry ? entry : rules.entry;
        return collml_resolve_pairs(&rules, pairs);
    }
    for (size_t row = 0; row < pairs->count; row++) {
        fail(status, pairs->fields,
             pairs->bodies ? &pairs->bodies[row * (size_t)(room * pairs->fields)] : NULL,
             pairs->result_count,
             pairs->results ? &pairs->results[row * (size_t)pairs->result_count] : NULL);
    }
    return status;
}

int collml_resolve_batch(int setting_count, const double *settings, size_t count, int fields,
                         const double *a, const double *b, const double *draws, double *bodies,
                         int result_count, double *results) {
    collml_pairs pairs = {count, fields, result_count, a, b, draws, NULL, NULL, NULL};
    pairs.bodies = bodies;
    pairs.results = results;
    return check_and_resolve(NULL, setting_count, settings, &pairs);
}

int collml_resolve_by(const collml_model_entry *entry, int setting_count, const double *settings,
                      int fields, const double *a, const double *b, double draw, double *bodies,
                      int result_count, double *results) {
    collml_pairs pairs = {1, fields, result_count, a, b, &draw, NULL, NULL, NULL};
    pairs.bodies = bodies;
    pairs.results = results;
    return check_and_resolve(entry, setting_count, settings, &pairs);
}

int collml_resolve_general(int setting_count, const double *settings, int fields, const double *a,
                           const double *b, double draw, double *bodies, int result_count,
                           double *results) {
    return collml_resolve_by(NULL, setting_count, settings, fields, a, b, draw, bodies,
                             result_count, results);
}

static int read_products(int fields, const double *bodies, int result_count, const double *values,
                         collml_products *products) {
    collml_results *results = &products->results;
    memset(results, 0, sizeof *results);
    memcpy(results, values, (size_t)result_count * sizeof(double));
    if (!within(results->status, 0, COLLML_NO_COLLISION) || !within(results->count, 0, 2) ||
        !within(results->fragments, 0, 0) ||
        !within(bodies[(ptrdiff_t)DEBRIS * fields], 0, DBL_MAX)) {
        return COLLML_BAD_HIT;
    }
    products->parts[DEBRIS].mass = bodies[(ptrdiff_t)DEBRIS * fields];
    if (products->parts[DEBRIS].mass == 0) {
        return COLLML_OK;
    }
    for (int i = 0; i < COLLML_PARTS; i++) {
        if (read_body(fields, &bodies[(ptrdiff_t)i * fields], PRODUCT_SLACK, i == DUST,
                      &products->parts[i]) < 0) {
            return COLLML_BAD_HIT;
        }
    }
    return vector_within(values, 2) && squared(results->debris_axis) > 0.5 &&
                   within(results->v_ratio, 0, 1e10) && within(results->angle_deg, 0, 90) &&
                   within(results->xi, -DBL_MAX, 1) &&
                   within(results->orbital_energy, -DBL_MAX, DBL_MAX)
               ? COLLML_OK
               : COLLML_BAD_HIT;
}

int collml_split_debris(const collml_rules *rules, int fields, const double *bodies,
                        int result_count, const double *results, int max_count, double *fragments,
                        int *count) {
    collml_products products;
    const int status = read_products(fields, bodies, result_count, results, &products);
    if (status == COLLML_OK && products.parts[DEBRIS].mass > 0) {
        const double room =
            clamp(rules->max_bodies - products.results.count, 1, COLLML_MAX_FRAGMENTS);
        random_state random = random_from(LIKELIER);
        *count =
            split(rules, (int)smaller(max_count, room), 0, &random, &products, fields, fragments);
    }
    return status;
}

int collml_fragment_general(int setting_count, const double *settings, int fields,
                            const double *bodies, int result_count, const double *results,
                            int max_count, double *fragments, int *count) {
    if (count) {
        *count = 0;
    }
    if (!bodies || !results || !fragments || !count) {
        return COLLML_NULL_POINTER;
    }
    collml_rules rules;
    int status =
        result_count < FROZEN_RESULTS ? COLLML_BAD_SIZE : check_sizes(fields, result_count);
    status = status < 0 ? status : collml_read_rules(setting_count, settings, &rules);
    status = status < 0 || max_count >= 1 ? status : COLLML_BAD_MAX_COUNT;
    return status < 0 ? status
                      : collml_split_debris(&rules, fields, bodies, result_count, results,
                                            max_count, fragments, count);
}
