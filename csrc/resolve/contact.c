/* The state at first contact, from the two-body energy and angular momentum. */
#include "resolve/resolve.h"

/* In the pair's units. */
#define COINCIDENT 1e-12
#define FARTHEST 1e12
#define FASTEST 1e9
#define GRAZE_ROUNDING 1e-9

/* At contact the eccentricity vector is a n + c (h x n), which this solves for the normal n. */
static vec3 inbound_normal(vec3 direction, vec3 velocity, vec3 momentum, double closing_speed) {
    const vec3 eccentricity = minus(cross(velocity, momentum), direction);
    const vec3 normal = plus(scaled(squared(momentum) - 1, eccentricity), -closing_speed,
                             cross(momentum, eccentricity));
    return squared(normal) > 1e-24 ? unit(normal) : direction; /* a circular orbit has no apse */
}

static double first_difference(const double *differences, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (differences[i] != 0) {
            return differences[i];
        }
    }
    return 0;
}

/* The heavier. Ties go as in the default model, and at last by position, so that the order of the
 * arguments never matters. Spins that differ only by rounding, as in another frame, are a tie. */
static int second_is_target(const sphere *a, const sphere *b) {
    if (a->mass != b->mass) {
        return b->mass > a->mass;
    }
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        if (a->fractions[material] != b->fractions[material]) {
            return (b->fractions[material] > a->fractions[material]) ==
                   (material == COLLML_MATERIAL_CORE);
        }
    }
    const double spin_a = squared(a->spin) * b->radius;
    const double spin_b = squared(b->spin) * a->radius;
    const vec3 apart = minus(b->pos, a->pos);
    const vec3 orbit = cross(apart, minus(b->vel, a->vel));
    const double lead[] = {fabs(spin_b - spin_a) > 1e-9 * spin_a ? spin_b - spin_a : 0,
                           dot(minus(b->spin, a->spin), orbit),
                           a->radius - b->radius,
                           apart.x,
                           apart.y,
                           apart.z};
    return first_difference(lead, sizeof lead / sizeof lead[0]) > 0;
}

/* A head-on orbit has no axis, and every spin counts as square to it. */
static void measure_spins(const collml_rules *rules, double momentum, collml_pair *pair) {
    for (int i = 0; i < 2; i++) {
        const sphere *body = &pair->bodies[i];
        pair->spin_sizes[i] = pair->encounter.spins[i] = 0;
        if (squared(body->spin) > 0 && body->mass > 0 && body->radius > 0) {
            const double spin = length(body->spin);
            const double scale =
                body->mass * sqrt(rules->G * body->mass * body->radius / rules->inflation);
            const double cosine = dot(body->spin, pair->momentum) / spin / larger(momentum, 1e-6);
            pair->spin_sizes[i] = spin / scale;
            pair->encounter.spins[i] = smaller(pair->spin_sizes[i], 1) * clamp(cosine, -1, 1);
        }
    }
}

static void describe_encounter(const collml_rules *rules, collml_pair *pair) {
    const sphere *target = &pair->bodies[0];
    const sphere *impactor = &pair->bodies[1];
    const double total = target->mass + impactor->mass;
    collml_encounter *encounter = &pair->encounter;
    encounter->mass = total / rules->earth_mass;
    encounter->mass_ratio = impactor->mass / target->mass;
    encounter->v_ratio = pair->v_ratio;
    encounter->sin_angle = pair->sin_angle;
    encounter->core = (target->mass * target->fractions[COLLML_MATERIAL_CORE] +
                       impactor->mass * impactor->fractions[COLLML_MATERIAL_CORE]) /
                      total;
}

int collml_find_contact(const collml_rules *rules, collml_pair *pair) {
    pair->swapped = second_is_target(&pair->bodies[0], &pair->bodies[1]);
    if (pair->swapped) {
        const sphere first = pair->bodies[0];
        pair->bodies[0] = pair->bodies[1];
        pair->bodies[1] = first;
    }
    const sphere *target = &pair->bodies[0];
    const sphere *impactor = &pair->bodies[1];
    pair->v_ratio = pair->energy = pair->speed = 0;
    pair->angle_deg = 90;
    const double total = target->mass + impactor->mass;
    if (total == 0) {
        return COLLML_NO_COLLISION;
    }
    pair->distance = target->radius + impactor->radius;
    if (pair->distance == 0) { /* points, which touch only on the host's word */
        pair->distance = length(minus(impactor->pos, target->pos));
        if (!rules->confirmed || pair->distance < 1e-50) {
            return COLLML_BAD_RADIUS;
        }
    }
    pair->speed = sqrt(rules->G * total / pair->distance);
    const vec3 position = scaled(1 / pair->distance, minus(impactor->pos, target->pos));
    const vec3 velocity = scaled(1 / pair->speed, minus(impactor->vel, target->vel));
    const double separation = length(position);
    if (separation < COINCIDENT) {
        return COLLML_BAD_POS;
    }
    if (squared(velocity) > 2 * FASTEST * FASTEST) {
        return COLLML_BAD_VEL;
    }

    pair->infinity_squared = squared(velocity) - 2 / separation;
    pair->energy = 0.5 * (target->mass * impactor->mass / total) * pair->infinity_squared *
                   pair->speed * pair->speed;
    /* The speed is that at the true radii; the angle is that on the host's, however inflated. */
    pair->v_ratio = sqrt(larger(1 + pair->infinity_squared / (2 * rules->inflation), 0));
    if (separation > FARTHEST) {
        return COLLML_NO_COLLISION;
    }
    pair->momentum = cross(position, velocity);
    const double momentum = length(pair->momentum);
    const double speed = sqrt(larger(pair->infinity_squared + 2, 0));
    const double touching = rules->confirmed ? REACH : 1;
    const int merges_anyway =
        rules->confirmed && rules->model == COLLML_MODEL_MERGE && target->radius == 0;
    if (separation > touching && momentum > speed * (1 + GRAZE_ROUNDING) && !merges_anyway) {
        return COLLML_NO_COLLISION;
    }
    /* An orbit that never crosses the contact distance counts as a graze. */
    const double along = larger(larger(speed, momentum), COINCIDENT);
    pair->closing = along;
    pair->sin_angle = momentum / along;
    pair->angle_deg = smaller(asin(pair->sin_angle) * (180 / COLLML_PI), 90);
    if (separation > REACH && dot(position, velocity) > 0 && !rules->confirmed) {
        return COLLML_NO_COLLISION;
    }

    const double cos_angle = sqrt(1 - pair->sin_angle * pair->sin_angle);
    pair->normal = inbound_normal(scaled(1 / separation, position), velocity, pair->momentum,
                                  speed * cos_angle);
    pair->heading =
        plus(scaled(1 / along, cross(pair->momentum, pair->normal)), -cos_angle, pair->normal);
    pair->deflation = 1;
    if (rules->inflation > 1) {
        pair->deflation =
            smaller(sqrt(along * along + 2 * (rules->inflation - 1)) / along / rules->inflation, 1);
    }
    measure_spins(rules, momentum, pair);
    describe_encounter(rules, pair);
    return COLLML_OK;
}

void collml_describe_impact(const collml_rules *rules, const collml_pair *pair,
                            collml_impact *impact) {
    impact->m_target = pair->bodies[0].mass / rules->earth_mass;
    impact->mass_ratio = pair->encounter.mass_ratio;
    impact->v_ratio = pair->v_ratio;
    impact->angle_deg = pair->angle_deg;
    for (int i = 0; i < 2; i++) {
        for (int material = 0; material < COLLML_MATERIALS; material++) {
            *impact_slot(impact, collml_materials[material].input + i) =
                pair->bodies[i].fractions[material];
        }
        const double size = smaller(pair->spin_sizes[i], 1);
        *impact_slot(impact, COLLML_IN_SPIN_TARGET + i) = size;
        *impact_slot(impact, COLLML_IN_TILT_TARGET_DEG + i) =
            size > 0 ? smaller(acos(pair->encounter.spins[i] / size) * (180 / COLLML_PI), 180) : 0;
    }
    memcpy(impact->own, rules->own, sizeof impact->own);
}
