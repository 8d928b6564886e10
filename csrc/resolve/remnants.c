/* The bodies that leave a collision. They are laid out about the centre of mass in the pair's
 * units (see collml_contact), and moved into the host's frame last. */
#include "physics/runner.h"
#include "resolve/resolve.h"

enum {
    LARGEST,
    RUNNER,
    DEBRIS,
    PARTS
};

/* Shares of the total mass: less is rounding, and less is no remnant. */
#define NEGLIGIBLE 1e-12
#define SMALLEST_REMNANT 1e-6

/* The debris leaves at up to this share of the approach speed, with up to this share of the
 * energy that the runner left. The tables do not constrain either. */
#define DEBRIS_SPEED 0.5
#define DEBRIS_ENERGY 0.3

typedef struct part {
    double share, radius; /* of the total mass; in contact distances */
    vec3 pos, vel;
} part;

static void absorb(collml_body *into, collml_body *lost) {
    const double mass = into->mass + lost->mass;
    if (lost->mass > 0) {
        into->core = clamp(into->core + (lost->core - into->core) * (lost->mass / mass), 0, 1);
    }
    into->mass = mass;
    lost->mass = 0;
    lost->core = 0;
}

static void share_mass(const collml_settings *settings, const collml_body *target,
                       const collml_body *impactor, const collml_contact *contact,
                       const collml_outcome *outcome, collml_body *const bodies[PARTS]) {
    collml_body *largest = bodies[LARGEST];
    collml_body *runner = bodies[RUNNER];
    collml_body *debris = bodies[DEBRIS];
    const double rest = (1 - outcome->xi) * impactor->mass;
    const double second = outcome->m_second * settings->earth_mass;
    largest->mass = larger(target->mass + outcome->xi * impactor->mass, 0);
    largest->core = outcome->core_largest;
    if (second > 0 && second >= COLLML_RUNNER_SHARE * impactor->mass) {
        runner->mass = smaller(second, smaller(rest, largest->mass));
        runner->core = outcome->core_second;
    }
    debris->mass = rest - runner->mass;
    if (debris->mass > 0) {
        /* Differences from the target's fraction keep the precision of a tiny impactor. */
        const double surplus = impactor->mass * (impactor->core - target->core) -
                               largest->mass * (largest->core - target->core) -
                               runner->mass * (runner->core - target->core);
        debris->core = clamp(target->core + surplus / debris->mass, 0, 1);
    }

    if (contact->infinity_squared <= NEGLIGIBLE) { /* nothing escapes a bound pair whole */
        absorb(largest, runner);
    }
    if (debris->mass < larger(settings->min_mass, NEGLIGIBLE * impactor->mass)) {
        absorb(largest, debris);
    } else if (runner->mass == 0 && largest->mass < debris->mass &&
               largest->mass < larger(settings->min_mass, SMALLEST_REMNANT * debris->mass)) {
        absorb(debris, largest);
    }
}

static double radius_of_size(double size, double exponent) {
    return exponent == 1.0 / 3 ? cbrt(size) : pow(size, exponent);
}

static double size_of_radius(double radius, double exponent) {
    return exponent == 1.0 / 3 ? radius * radius * radius : pow(radius, 1 / exponent);
}

/* Material keeps the "size" radius^(1/exponent) that it had, and its share of its source's spin.
 * So bodies on one power law stay on it, and with 1/3 volume is conserved. */
static void inherit(const collml_settings *settings, const collml_body *target,
                    const collml_body *impactor, double distance,
                    collml_body *const bodies[PARTS]) {
    double of_target[PARTS] = {1, 0, 0};
    double of_impactor[PARTS] = {0, 0, 0};
    if (impactor->mass > 0) {
        const double gain = bodies[LARGEST]->mass - target->mass;
        const double loose = bodies[DEBRIS]->mass + bodies[RUNNER]->mass;
        of_target[LARGEST] = 1 + smaller(gain, 0) / target->mass;
        of_impactor[LARGEST] = larger(1 - loose / impactor->mass, 0);
        of_impactor[RUNNER] = bodies[RUNNER]->mass / impactor->mass;
        const double chipped =
            clamp(1 - of_impactor[RUNNER], 0, bodies[DEBRIS]->mass / impactor->mass);
        of_impactor[DEBRIS] = chipped;
        of_target[DEBRIS] =
            larger(bodies[DEBRIS]->mass - chipped * impactor->mass, 0) / target->mass;
    }
    const double exponent = settings->radius_exponent;
    const double target_size = size_of_radius(larger(target->radius / distance, 1e-40), exponent);
    const double impactor_size =
        size_of_radius(larger(impactor->radius / distance, 1e-40), exponent);
    for (int i = 0; i < PARTS; i++) {
        if (bodies[i]->mass > 0) {
            const double size = of_target[i] * target_size + of_impactor[i] * impactor_size;
            bodies[i]->radius = distance * radius_of_size(size, exponent);
            put(bodies[i]->spin, plus(scaled(of_target[i], from(target->spin)), of_impactor[i],
                                      from(impactor->spin)));
        }
    }
}

/* Puts the runner on its outgoing hyperbola and returns the pair's orbital energy. */
static double launch_runner(const collml_settings *settings, double mass_ratio,
                            const collml_contact *contact, part *parts) {
    const double excess = contact->infinity_squared / 2;
    const collml_runner_exit exit = collml_runner(
        &collml_runner_fit, mass_ratio, excess / settings->inflation, excess, contact->sin_angle);
    const double infinity = exit.speed * sqrt(contact->infinity_squared);
    const double mass = parts[LARGEST].share + parts[RUNNER].share;
    const double distance = CLEARANCE * larger(parts[LARGEST].radius + parts[RUNNER].radius, 1);
    const double speed = sqrt(infinity * infinity + 2 * mass / distance);

    /* Rotations about the orbit's axis use half-angle tangents, which need no axis head-on. */
    const double half_turn = exit.turn * contact->sin_angle;
    const vec3 turned =
        scaled(1 / sqrt(contact->infinity_squared + 2), cross(contact->momentum, contact->heading));
    const vec3 asymptote =
        unit(plus(scaled(1 - half_turn * half_turn, contact->heading), 2 * exit.turn, turned));

    const double wanted = exit.angular_momentum * length(contact->momentum);
    const double most = 0.9 * distance * speed; /* so that it is clearly receding */
    const double across = smaller(wanted, most) / distance;
    const vec3 momentum =
        scaled(exit.angular_momentum * most / larger(wanted, most), contact->momentum);
    const double outward = sqrt(speed * speed - across * across);
    const double lag = 1 / (distance * (infinity + outward));
    const vec3 direction = unit(plus(scaled(1 - lag * lag * squared(momentum), asymptote), -2 * lag,
                                     cross(momentum, asymptote)));
    const vec3 velocity =
        plus(scaled(outward, direction), 1 / distance, cross(momentum, direction));

    for (int i = LARGEST; i <= RUNNER; i++) {
        const double lever =
            i == RUNNER ? parts[LARGEST].share / mass : -parts[RUNNER].share / mass;
        parts[i].pos = scaled(lever * distance, direction);
        parts[i].vel = scaled(lever, velocity);
    }
    return 0.5 * parts[LARGEST].share * parts[RUNNER].share / mass * infinity * infinity;
}

/* Sends the debris straight out along `axis`, unbound, and returns the energy that this takes. */
static double launch_debris(const collml_contact *contact, vec3 axis, double spare, part *parts) {
    const double mass = parts[LARGEST].share + parts[RUNNER].share;
    const double reduced = mass * parts[DEBRIS].share;
    double distance = 0;
    for (int i = LARGEST; i <= RUNNER; i++) {
        distance = larger(distance, length(parts[i].pos) + CLEARANCE * parts[i].radius);
    }
    distance += CLOUD_RADIUS * parts[DEBRIS].radius;
    const vec3 offset = scaled(distance, axis);
    double potential = 0;
    for (int i = LARGEST; i <= RUNNER; i++) {
        potential += parts[i].share / length(minus(offset, parts[i].pos));
    }
    const double cruising = DEBRIS_SPEED * DEBRIS_SPEED * larger(contact->infinity_squared, 0);
    const double energy = smaller(0.5 * reduced * cruising, DEBRIS_ENERGY * spare);
    const double speed = sqrt(2 * (energy / reduced + potential / mass));
    for (int i = 0; i < PARTS; i++) {
        const double lever = i == DEBRIS ? mass : -parts[DEBRIS].share;
        parts[i].pos = plus(parts[i].pos, lever, offset);
        parts[i].vel = plus(parts[i].vel, lever * speed, axis);
    }
    return energy;
}

/* What the orbits no longer hold becomes spin, shared by moment of inertia. The debris counts as
 * spread over the contact distance, so a small remnant of a disruption is not spun past breakup. */
static void share_spin(const collml_body *target, const collml_body *impactor,
                       const collml_contact *contact, const part *parts,
                       collml_body *const bodies[PARTS]) {
    const double total = target->mass + impactor->mass;
    vec3 orbital = scaled(target->mass / total * (impactor->mass / total), contact->momentum);
    vec3 left = plus(from(target->spin), 1, from(impactor->spin));
    double inertia[PARTS];
    for (int i = 0; i < PARTS; i++) {
        orbital = plus(orbital, -parts[i].share, cross(parts[i].pos, parts[i].vel));
        left = minus(left, from(bodies[i]->spin));
        const double size = i == DEBRIS ? 1 : larger(parts[i].radius, 1e-3);
        inertia[i] = parts[i].share * size * size;
    }
    left = plus(left, total * contact->distance * contact->speed, orbital);
    const double per_inertia = 1 / (inertia[LARGEST] + inertia[RUNNER] + inertia[DEBRIS]);
    for (int i = 0; i < PARTS; i++) {
        put(bodies[i]->spin, plus(from(bodies[i]->spin), inertia[i] * per_inertia, left));
    }
}

void collml_make_remnants(const collml_settings *settings, const collml_body *target,
                          const collml_body *impactor, const collml_contact *contact,
                          const collml_outcome *outcome, collml_hit *hit) {
    collml_body *const bodies[PARTS] = {&hit->remnants[0], &hit->remnants[1], &hit->debris};
    share_mass(settings, target, impactor, contact, outcome, bodies);
    inherit(settings, target, impactor, contact->distance, bodies);
    hit->count = (bodies[LARGEST]->mass > 0) + (bodies[RUNNER]->mass > 0);

    const double total = target->mass + impactor->mass;
    part parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        parts[i] = (part){
            bodies[i]->mass / total, bodies[i]->radius / contact->distance, {0, 0, 0}, {0, 0, 0}};
    }
    const double impactor_share = impactor->mass / total;
    double spare =
        0.5 * (target->mass / total) * impactor_share * larger(contact->infinity_squared, 0);
    if (hit->count == 2) {
        const double used = launch_runner(settings, impactor->mass / target->mass, contact, parts);
        spare = larger(spare - used, 0);
    }
    /* Outward from the impact site, and square to the runner's path where there is one. */
    const vec3 axis =
        unit(plus(contact->normal, -2 * dot(contact->heading, contact->normal), contact->sideways));
    put(hit->debris_axis, axis);
    if (hit->count > 0 && bodies[DEBRIS]->mass > 0) {
        spare -= launch_debris(contact, axis, spare, parts);
    }
    hit->energy_loss = spare * total * contact->speed * contact->speed;
    share_spin(target, impactor, contact, parts, bodies);

    const vec3 centre =
        plus(from(target->pos), impactor_share, minus(from(impactor->pos), from(target->pos)));
    const vec3 drift =
        plus(from(target->vel), impactor_share, minus(from(impactor->vel), from(target->vel)));
    for (int i = 0; i < PARTS; i++) {
        if (bodies[i]->mass > 0) {
            put(bodies[i]->pos, plus(centre, contact->distance, parts[i].pos));
            put(bodies[i]->vel, plus(drift, contact->speed, parts[i].vel));
        }
    }
}
