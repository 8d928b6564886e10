/* The remnants' spins, which are those that the impact would give at the true radii. */
#include "resolve/resolve.h"

/* Just below break-up, so that a body left there is not above it by rounding. */
#define HELD (BREAK_UP * (1 - 1e-9))

/* What a remnant cannot hold of `spin`. */
static vec3 above_break_up(vec3 spin, const piece *body, double inflation) {
    const double scale = body->mass * body->mass * body->mass * body->radius;
    if (squared(spin) * inflation <= BREAK_UP * BREAK_UP * (1 - 1e-12) * scale) {
        return (vec3){0, 0, 0};
    }
    return minus(spin, limited(spin, HELD * sqrt(scale / inflation)));
}

vec3 collml_share_spin(const collml_rules *rules, const collml_pair *pair, const piece *pieces,
                       collml_products *products) {
    sphere *parts = products->parts;
    const double total = pair->bodies[0].mass + pair->bodies[1].mass;
    const double to_host = total * pair->distance * pair->speed;
    const double reduced = pair->bodies[0].mass / total * (pair->bodies[1].mass / total);
    const vec3 orbit = scaled(reduced * pair->deflation, pair->momentum);
    const vec3 inflated = scaled(reduced * (1 - pair->deflation), pair->momentum);
    if (rules->model == COLLML_MODEL_MERGE) { /* stars and giants have no limit here */
        parts[LARGEST].spin =
            plus(plus(pair->bodies[0].spin, 1, pair->bodies[1].spin), to_host, orbit);
        return inflated;
    }

    vec3 spins[2];
    for (int i = 0; i < 2; i++) { /* a spin that no body could have is set aside at once */
        const vec3 possible = scaled(1 / larger(pair->spin_sizes[i], 1), pair->bodies[i].spin);
        products->results.unheld =
            plus(products->results.unheld, 1, minus(pair->bodies[i].spin, possible));
        spins[i] = scaled(1 / to_host, possible);
    }
    const vec3 brought = plus(orbit, 1, spins[1]);
    vec3 gain = brought; /* of the largest remnant, over the target */
    vec3 runner = {0, 0, 0};
    if (pieces[LARGEST].mass == 0) {
        gain = scaled(-1, spins[0]);
    } else if (pieces[RUNNER].mass + pieces[DEBRIS].mass > 0) {
        const double per_impactor = total / pair->bodies[1].mass;
        const double xi = 1 - (pieces[RUNNER].mass + pieces[DEBRIS].mass) * per_impactor;
        const collml_spin_shares shares = collml_spin_law(&rules->laws->spin, &pair->encounter, xi,
                                                          pieces[RUNNER].mass * per_impactor);
        gain =
            plus(scaled(shares.largest_of_target, spins[0]), shares.largest_of_impactor, spins[1]);
        gain = plus(gain, shares.largest_of_orbit, orbit);
        if (pieces[RUNNER].mass > 0) {
            const double lever = pair->bodies[1].radius / pair->distance;
            runner = plus(scaled(shares.runner_of_impactor, spins[1]),
                          shares.runner_of_orbit * lever, orbit);
            runner = minus(runner, above_break_up(runner, &pieces[RUNNER], rules->inflation));
        } else { /* the remnant keeps what the debris is too light to carry */
            const double carried =
                pieces[DEBRIS].mass * debris_leverage(pair->v_ratio, rules->inflation);
            gain = minus(brought, limited(minus(brought, gain), carried));
        }
    }
    if (pieces[LARGEST].mass > 0) {
        gain = minus(gain,
                     above_break_up(plus(spins[0], 1, gain), &pieces[LARGEST], rules->inflation));
        parts[LARGEST].spin = scaled(to_host, plus(spins[0], 1, gain));
        parts[RUNNER].spin = scaled(to_host, runner);
    }
    return plus(minus(minus(brought, gain), runner), 1, inflated);
}
