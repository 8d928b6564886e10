/* The mass, materials and radius of each part that a collision leaves. */
#include "models/outcome.h"
#include "physics/radius.h"
#include "resolve/resolve.h"

/* Shares of a mass: less is rounding, and less is no remnant. */
#define NEGLIGIBLE 1e-12
#define SMALLEST_REMNANT 1e-6

/* In Earth masses. Anything heavier is a giant or a star, whose volume is conserved. */
#define HEAVIEST_SOLID 100

/* Rounding must not leave a fraction negative, or their sum above 1. */
static void hold_fractions(sphere *body) {
    double room = 1;
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        body->fractions[material] = clamp(body->fractions[material], 0, room);
        room -= body->fractions[material];
    }
}

static void move_mass(double mass, sphere *source, sphere *into) {
    if (mass <= 0) {
        return;
    }
    into->mass += mass;
    source->mass -= mass;
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        into->fractions[material] +=
            (source->fractions[material] - into->fractions[material]) * (mass / into->mass);
        source->fractions[material] = source->mass > 0 ? source->fractions[material] : 0;
    }
    hold_fractions(into);
}

static void absorb(sphere *source, sphere *into) {
    move_mass(source->mass, source, into);
}

/* A second remnant too small to be a runner is debris. */
static void take_answer(const collml_rules *rules, const collml_pair *pair, collml_answer *answer,
                        sphere *parts) {
    const sphere *target = &pair->bodies[0];
    const sphere *impactor = &pair->bodies[1];
    const double rest = (1 - answer->xi) * impactor->mass;
    const double second = answer->m_second * rules->earth_mass;
    parts[LARGEST].mass = larger(target->mass + answer->xi * impactor->mass, 0);
    if (second > 0 && second >= COLLML_RUNNER_SHARE * impactor->mass) {
        parts[RUNNER].mass = smaller(second, smaller(rest, parts[LARGEST].mass));
    }
    parts[DEBRIS].mass = rest - parts[RUNNER].mass;
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        /* Differences from the target's fraction keep the precision of a tiny impactor. */
        const double base = target->fractions[material];
        double surplus = impactor->mass * (impactor->fractions[material] - base);
        for (int i = LARGEST; i <= RUNNER; i++) {
            if (parts[i].mass > 0) {
                parts[i].fractions[material] = *answer_fraction(answer, material, i);
                surplus -= parts[i].mass * (parts[i].fractions[material] - base);
            }
        }
        if (parts[DEBRIS].mass > 0) {
            parts[DEBRIS].fractions[material] = base + surplus / parts[DEBRIS].mass;
        }
    }
    hold_fractions(&parts[DEBRIS]);
}

/* The most of the debris that the runner can take and still be the lighter remnant. */
static double runner_room(const sphere *parts) {
    const double even = 0.5 * (parts[LARGEST].mass - parts[RUNNER].mass + parts[DEBRIS].mass);
    return clamp(even * (1 - NEGLIGIBLE), 0, parts[DEBRIS].mass);
}

/* A material's mass in a body; COLLML_MATERIALS stands for rock. */
static double amount_of(const sphere *body, int material) {
    if (material < COLLML_MATERIALS) {
        return body->mass * body->fractions[material];
    }
    double rock = 1;
    for (int other = 0; other < COLLML_MATERIALS; other++) {
        rock -= body->fractions[other];
    }
    return body->mass * larger(rock, 0);
}

/* Gives the runner its part of each material in the debris, by what the two parents have lost of
 * it, as far as it stays the lighter remnant. */
static void return_to_runner(const collml_pair *pair, sphere *parts) {
    sphere *debris = &parts[DEBRIS];
    double amounts[COLLML_MATERIALS + 1];
    sphere back = {0};
    for (int material = 0; material <= COLLML_MATERIALS; material++) {
        double lost[2];
        for (int i = 0; i < 2; i++) {
            lost[i] =
                larger(amount_of(&pair->bodies[i], material) - amount_of(&parts[i], material), 0);
        }
        amounts[material] =
            lost[1] > 0 ? amount_of(debris, material) * (lost[1] / (lost[0] + lost[1])) : 0;
        back.mass += amounts[material];
    }
    const double mass = smaller(back.mass, runner_room(parts));
    if (mass <= 0) {
        return;
    }
    const double rest = debris->mass - mass;
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        back.fractions[material] = amounts[material] / back.mass;
        if (rest > 0) {
            debris->fractions[material] +=
                (debris->fractions[material] - back.fractions[material]) * (mass / rest);
        }
    }
    back.mass = mass;
    debris->mass = rest;
    absorb(&back, &parts[RUNNER]);
}

/* No step moves more than one floor mass into or out of the largest remnant. */
static void apply_floors(const collml_rules *rules, const collml_pair *pair, sphere *parts) {
    sphere *largest = &parts[LARGEST];
    sphere *debris = &parts[DEBRIS];
    if (parts[RUNNER].mass < rules->min_runner) {
        absorb(&parts[RUNNER], debris);
    }
    if (debris->mass < NEGLIGIBLE * pair->bodies[1].mass) {
        absorb(debris, largest);
    }
    const double kept = debris->mass * (1 - rules->dust);
    const double least = larger(kept >= rules->min_mass || rules->dust == 1 ? rules->min_mass : 0,
                                SMALLEST_REMNANT * debris->mass);
    if (parts[RUNNER].mass == 0 && largest->mass < smaller(debris->mass, least)) {
        /* Beside fragments of the floor's mass, the target too survives as one. */
        const double lacking = smaller(rules->min_mass, debris->mass) - largest->mass;
        if (rules->max_fragments > 0 && rules->max_bodies >= 2 && least == rules->min_mass &&
            (debris->mass - lacking) * (1 - rules->dust) >= rules->min_mass) {
            move_mass(lacking, debris, largest);
            largest->mass = rules->min_mass;
        } else {
            absorb(largest, debris);
        }
    }
    move_mass(rules->dust < NEGLIGIBLE ? 0 : rules->dust * debris->mass, debris, &parts[DUST]);
    if (debris->mass < rules->min_mass) {
        if (rules->max_fragments > 0 && parts[RUNNER].mass > 0) {
            return_to_runner(pair, parts);
        }
        absorb(debris, largest);
    }
}

/* The runner takes the debris for which there is no room, as far as it stays the lighter remnant.
 */
static void apply_room(double max_bodies, sphere *parts) {
    if (max_bodies < 2) {
        absorb(&parts[RUNNER], &parts[LARGEST]);
    }
    if (max_bodies < 3 && parts[RUNNER].mass > 0) {
        move_mass(runner_room(parts), &parts[DEBRIS], &parts[RUNNER]);
        absorb(&parts[DEBRIS], &parts[LARGEST]);
    } else if (max_bodies < 2 && parts[LARGEST].mass > 0) {
        absorb(&parts[DEBRIS], &parts[LARGEST]);
    }
}

static double radius_of_size(double size, double exponent) {
    return exponent == 1.0 / 3 ? cbrt(size) : pow(size, exponent);
}

static double size_of_radius(double radius, double exponent) {
    return exponent == 1.0 / 3 ? radius * radius * radius : pow(radius, 1 / exponent);
}

static double relation(const collml_rules *rules, double mass, const double *fractions) {
    return collml_relation_radius(&collml_fitted_radius, mass / rules->earth_mass, fractions);
}

/* How many targets and how many impactors each part is made of. */
static void trace_sources(const collml_pair *pair, const sphere *parts, double sources[][2]) {
    const double target = pair->bodies[0].mass;
    const double impactor = pair->bodies[1].mass;
    const double debris = parts[DEBRIS].mass + parts[DUST].mass;
    const double runner = smaller(parts[RUNNER].mass, impactor);
    const double chipped = smaller(impactor - runner, debris);
    const double kept = debris > 0 ? parts[DEBRIS].mass / debris : 0;
    sources[LARGEST][0] = smaller(parts[LARGEST].mass / target, 1);
    sources[LARGEST][1] = (impactor - runner - chipped) / impactor;
    sources[RUNNER][0] = (parts[RUNNER].mass - runner) / target;
    sources[RUNNER][1] = runner / impactor;
    sources[DEBRIS][0] = kept * (debris - chipped) / target;
    sources[DEBRIS][1] = kept * chipped / impactor;
}

/* Material keeps the "size" radius^(1/exponent) that it had. So bodies on one power law stay on it,
 * and with 1/3 volume is conserved. */
static void keep_sizes(const collml_pair *pair, double exponent, sphere *parts) {
    double sources[DEBRIS + 1][2];
    double sizes[2];
    trace_sources(pair, parts, sources);
    for (int i = 0; i < 2; i++) {
        sizes[i] = size_of_radius(larger(pair->bodies[i].radius / pair->distance, 1e-40), exponent);
    }
    for (int i = LARGEST; i <= DEBRIS; i++) {
        if (parts[i].mass > 0) {
            const double size = sources[i][0] * sizes[0] + sources[i][1] * sizes[1];
            parts[i].radius = pair->distance * radius_of_size(size, exponent);
        }
    }
}

/* Each remnant keeps its parent's ratio to the relation, and the debris has its sources' mean. */
static void keep_ratios(const collml_rules *rules, const collml_pair *pair, sphere *parts) {
    double sources[DEBRIS + 1][2];
    double ratios[DEBRIS + 1] = {0};
    trace_sources(pair, parts, sources);
    for (int i = 0; i < 2; i++) {
        const sphere *parent = &pair->bodies[i];
        ratios[i] = parent->radius / relation(rules, parent->mass, parent->fractions);
        if (parts[DEBRIS].mass > 0) {
            ratios[DEBRIS] += ratios[i] * (sources[DEBRIS][i] * parent->mass / parts[DEBRIS].mass);
        }
    }
    for (int i = LARGEST; i <= DEBRIS; i++) {
        if (parts[i].mass > 0) {
            parts[i].radius = ratios[i] * relation(rules, parts[i].mass, parts[i].fractions);
        }
    }
}

double collml_rescaled_radius(const collml_rules *rules, const sphere *body, double factor) {
    if (rules->radius_exponent > 0) {
        return body->radius * radius_of_size(factor, rules->radius_exponent);
    }
    return body->radius * (relation(rules, factor * body->mass, body->fractions) /
                           relation(rules, body->mass, body->fractions));
}

void collml_share_masses(const collml_rules *rules, const collml_pair *pair, collml_answer *answer,
                         collml_products *products) {
    const sphere *target = &pair->bodies[0];
    const sphere *impactor = &pair->bodies[1];
    sphere *parts = products->parts;
    collml_results *results = &products->results;
    take_answer(rules, pair, answer, parts);
    if (pair->infinity_squared <= NEGLIGIBLE && parts[RUNNER].mass > 0) { /* it cannot escape */
        results->xi = smaller(results->xi + parts[RUNNER].mass / impactor->mass, 1);
        results->regime = regime_of_xi(results->xi);
        absorb(&parts[RUNNER], &parts[LARGEST]);
    }
    results->m_largest = parts[LARGEST].mass;
    results->m_second = parts[RUNNER].mass;
    results->m_debris = parts[DEBRIS].mass;

    apply_floors(rules, pair, parts);
    apply_room(rules->max_bodies, parts);
    results->count = (parts[LARGEST].mass > 0) + (parts[RUNNER].mass > 0);

    if (rules->radius_exponent > 0) {
        keep_sizes(pair, rules->radius_exponent, parts);
    } else if (target->mass > HEAVIEST_SOLID * rules->earth_mass || target->radius == 0 ||
               impactor->radius == 0) {
        keep_sizes(pair, 1.0 / 3, parts);
    } else {
        keep_ratios(rules, pair, parts);
    }
}
