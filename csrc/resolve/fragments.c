/* Debris as an expanding, rotating shell of equal fragments. Until the last step, positions are
 * about the debris' centre in debris radii, and energies are per unit of its mass. */
#include "resolve/resolve.h"

#define GOLDEN_ANGLE 2.39996322972865332

/* Points of a Fibonacci lattice on the unit sphere are at least 3 / sqrt(count) apart. */
#define SHELL_SPACING 0.8

/* A shell drawn out toward the remnants is bound to them more tightly than one body at its
 * centre, so that splitting never needs energy. */
#define STRETCH 1.2

/* Shares of the lost energy that rotation and expansion may take. */
#define ROTATION_ENERGY 0.2
#define EXPANSION_ENERGY 0.05

static vec3 direction_or(vec3 v, vec3 otherwise) {
    const double largest = larger(fabs(v.x), larger(fabs(v.y), fabs(v.z)));
    return largest > 1e-290 ? unit(scaled(1 / largest, v)) : otherwise;
}

static void lay_out_shell(vec3 axis, vec3 pole, double radius, int count, collml_body *fragments) {
    const vec3 any = fabs(axis.x) < 0.6 ? (vec3){1, 0, 0} : (vec3){0, 1, 0};
    const vec3 beside = cross(axis, pole);
    const vec3 first = unit(squared(beside) > 1e-12 ? beside : cross(axis, any));
    const vec3 second = cross(axis, first);
    vec3 mean = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        /* A few fragments lie on the axis, where a shell would be flat and lopsided. */
        const double height = 1 - (2 * i + 1.0) / count;
        const double ring = count < 4 ? 0 : sqrt(1 - height * height);
        vec3 place = scaled(count < 4 ? 1.15 * sqrt(count) * height : STRETCH * height, axis);
        place = plus(place, ring * cos(GOLDEN_ANGLE * i), first);
        place = scaled(radius, plus(place, ring * sin(GOLDEN_ANGLE * i), second));
        put(fragments[i].pos, place);
        mean = plus(mean, 1.0 / count, place);
    }
    for (int i = 0; i < count; i++) {
        put(fragments[i].pos, minus(from(fragments[i].pos), mean));
    }
}

/* How far the fragments' mutual potential energy lies below zero. */
static double self_binding(double G, const collml_body *debris, int count,
                           const collml_body *fragments) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            sum += 1 / length(minus(from(fragments[i].pos), from(fragments[j].pos)));
        }
    }
    return G * debris->mass / debris->radius * sum / count / count;
}

/* How much more tightly the remnants bind the fragments than they bound the one body. */
static double tidal_binding(double G, const collml_hit *hit, int count,
                            const collml_body *fragments) {
    const collml_body *debris = &hit->debris;
    double sum = 0;
    for (int r = 0; r < hit->count; r++) {
        const vec3 offset = minus(from(debris->pos), from(hit->remnants[r].pos));
        const double nearest = hit->remnants[r].radius; /* if rounding has moved them together */
        for (int i = 0; i < count; i++) {
            const double distance = length(plus(offset, debris->radius, from(fragments[i].pos)));
            sum += hit->remnants[r].mass *
                   (1 / larger(distance, nearest) - 1 / larger(length(offset), nearest));
        }
    }
    return G * sum / count;
}

void collml_make_fragments(const collml_settings *settings, const collml_hit *hit, int count,
                           collml_body *fragments) {
    const collml_body debris = hit->debris;
    if (count == 1) {
        fragments[0] = debris;
        return;
    }
    const vec3 axis = from(hit->debris_axis);
    const vec3 pole = direction_or(from(debris.spin), axis);
    const double size = pow(count, -settings->radius_exponent);
    lay_out_shell(axis, pole, SHELL_SPACING * size * sqrt(count), count, fragments);

    double spread = 0;
    double inertia = 0;
    for (int i = 0; i < count; i++) {
        spread += squared(from(fragments[i].pos)) / count;
        inertia += squared(cross(pole, from(fragments[i].pos))) / count;
    }
    /* Expansion is at least parabolic, so that the cloud does not fall back together. */
    const double spare = hit->energy_loss / debris.mass;
    double expansion_energy = EXPANSION_ENERGY * spare;
    if (hit->count > 0) { /* slower than the cloud leaves, or it would run into the remnant */
        const vec3 leaving = minus(from(debris.vel), from(hit->remnants[0].vel));
        expansion_energy = smaller(expansion_energy, squared(leaving) / 8);
    }
    expansion_energy += self_binding(settings->G, &debris, count, fragments) +
                        smaller(tidal_binding(settings->G, hit, count, fragments), 0);
    const double expansion = sqrt(2 * larger(expansion_energy, 0) / spread);
    double rotation = 0;
    if (inertia > 0.01 * spread) {
        const double spin = dot(pole, from(debris.spin)) / debris.mass / debris.radius;
        rotation = smaller(spin / inertia, sqrt(2 * ROTATION_ENERGY * spare / inertia));
    }

    vec3 orbital = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        const vec3 place = from(fragments[i].pos);
        const vec3 swirl = scaled(rotation, cross(pole, place));
        orbital = plus(orbital, debris.radius * debris.mass / count, cross(place, swirl));
        put(fragments[i].pos, plus(from(debris.pos), debris.radius, place));
        put(fragments[i].vel, plus(from(debris.vel), 1, plus(swirl, expansion, place)));
    }
    for (int i = 0; i < count; i++) {
        fragments[i].mass = debris.mass / count;
        fragments[i].radius = debris.radius * size;
        fragments[i].core = debris.core;
        put(fragments[i].spin, scaled(1.0 / count, minus(from(debris.spin), orbital)));
    }
}
