/* Checks two bodies, asks the model about their impact, and hands its answer to resolve/. */
#include "resolve/resolve.h"
#include "api/checks.h"

#include <float.h>

static int vector_within(const double *values, double limit) {
    return within(values[0], -limit, limit) && within(values[1], -limit, limit) &&
           within(values[2], -limit, limit);
}

static int check_body(const collml_body *body) {
    if (!within(body->mass, 0, LARGEST_MAGNITUDE) ||
        (body->mass > 0 && body->mass < SMALLEST_MAGNITUDE)) {
        return COLLML_BAD_MASS;
    }
    if (!within(body->radius, body->mass > 0 ? SMALLEST_MAGNITUDE : 0, LARGEST_MAGNITUDE)) {
        return COLLML_BAD_RADIUS;
    }
    if (!within(body->core, 0, 1)) {
        return COLLML_BAD_CORE;
    }
    if (!vector_within(body->pos, LARGEST_MAGNITUDE)) {
        return COLLML_BAD_POS;
    }
    if (!vector_within(body->vel, LARGEST_MAGNITUDE)) {
        return COLLML_BAD_VEL;
    }
    return vector_within(body->spin, LARGEST_MAGNITUDE * LARGEST_MAGNITUDE) ? COLLML_OK
                                                                            : COLLML_BAD_SPIN;
}

static int fail(int status, collml_hit *hit) {
    const collml_body lost = {NAN, NAN, {NAN, NAN, NAN}, {NAN, NAN, NAN}, NAN, {NAN, NAN, NAN}};
    *hit = (collml_hit){
        {lost, lost},       lost,  {NAN, NAN, NAN}, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0, 0,
        COLLML_REGIME_NONE, status};
    return status;
}

/* The heavier; ties go by the other fields, so that the order of arguments never matters. */
static int second_is_target(const collml_body *a, const collml_body *b) {
    const double lead[] = {b->mass - a->mass,     a->radius - b->radius,
                           b->core - a->core,     squared(from(b->spin)) - squared(from(a->spin)),
                           b->pos[0] - a->pos[0], b->pos[1] - a->pos[1],
                           b->pos[2] - a->pos[2]};
    for (size_t i = 0; i < sizeof lead / sizeof lead[0]; i++) {
        if (lead[i] != 0) {
            return lead[i] > 0;
        }
    }
    return 0;
}

static int check_arguments(const collml_settings *settings, const collml_body *a,
                           const collml_body *b, double draw) {
    if (!settings || !a || !b) {
        return COLLML_NULL_POINTER;
    }
    int status = collml_check_settings(settings);
    status = status < 0 ? status : check_body(a);
    status = status < 0 ? status : check_body(b);
    return status < 0 || valid_draw(draw) ? status : COLLML_BAD_DRAW;
}

int collml_resolve(const collml_settings *settings, const collml_body *a, const collml_body *b,
                   double draw, collml_hit *hit) {
    if (!hit) {
        return COLLML_NULL_POINTER;
    }
    int status = check_arguments(settings, a, b, draw);
    if (status < 0) {
        return fail(status, hit);
    }
    const int swapped = second_is_target(a, b);
    const collml_body target = swapped ? *b : *a;
    const collml_body impactor = swapped ? *a : *b;
    collml_contact contact;
    status = collml_find_contact(settings, &target, &impactor, &contact);

    collml_outcome outcome = {.regime = COLLML_REGIME_NONE};
    if (status == COLLML_OK && impactor.mass == 0) {
        outcome = (collml_outcome){.xi = 1, .core_largest = target.core};
    } else if (status == COLLML_OK) {
        status = collml_predict_committed(
            settings->model, target.mass / settings->earth_mass, impactor.mass / target.mass,
            contact.v_ratio, contact.angle_deg, target.core, impactor.core, draw, &outcome);
    }
    if (status < 0) {
        return fail(status, hit);
    }

    static const collml_hit empty;
    *hit = empty;
    hit->v_ratio = contact.v_ratio;
    hit->angle_deg = contact.angle_deg;
    hit->xi = outcome.xi;
    hit->xi_sigma = outcome.xi_sigma;
    hit->p_runner = outcome.p_runner;
    hit->orbital_energy = contact.energy;
    hit->target = swapped;
    hit->regime = outcome.regime;
    hit->status = status;
    if (status == COLLML_NO_COLLISION) {
        hit->remnants[0] = target;
        hit->remnants[1] = impactor;
        hit->count = 2;
    } else {
        collml_make_remnants(settings, &target, &impactor, &contact, &outcome, hit);
    }
    return status;
}

int collml_fragment(const collml_settings *settings, const collml_hit *hit, int max_count,
                    collml_body *fragments, int *count) {
    if (count) {
        *count = 0;
    }
    if (!settings || !hit || !fragments || !count) {
        return COLLML_NULL_POINTER;
    }
    const int status = collml_check_settings(settings);
    if (status < 0) {
        return status;
    }
    if (max_count < 1) {
        return COLLML_BAD_MAX_COUNT;
    }
    if (hit->status < 0 || hit->count < 0 || hit->count > 2 ||
        !within(hit->debris.mass, 0, 2 * LARGEST_MAGNITUDE)) {
        return COLLML_BAD_HIT;
    }
    if (hit->debris.mass == 0) {
        return COLLML_OK;
    }
    if (!within(hit->debris.radius, DBL_MIN, DBL_MAX) ||
        !within(squared(from(hit->debris_axis)), 0.5, 2)) {
        return COLLML_BAD_HIT;
    }
    const double most = smaller(max_count, COLLML_MAX_FRAGMENTS);
    const int capped = settings->min_mass <= hit->debris.mass / most;
    *count = (int)(capped ? most : larger(hit->debris.mass / settings->min_mass, 1));
    collml_make_fragments(settings, hit, *count, fragments);
    return COLLML_OK;
}
