/* Gives fragments the speeds and directions of the debris law, and the debris' own momentum, centre
 * of mass and angular momentum. */
#include "resolve/cloud.h"

/* The slowest debris, over the median: a tenth of the SPH debris is below 0.36 of it. */
#define SLOWEST 0.2

/* Speeds over the median rise evenly up to it, and have an exponential tail above. */
static double below_median(double rank) {
    return SLOWEST + (1 - SLOWEST) * smaller(2 * rank, 1);
}

static double above_median(double rank) {
    return rank > 0.5 ? -log(larger(2 * (1 - rank), 1e-9)) : 0;
}

double collml_fit_tail(cloud *c) {
    double sums[3] = {0, 0, 0};
    for (int i = 0; i < c->count; i++) {
        const fragment *f = &c->fragments[i];
        const double below = below_median(f->rank);
        const double above = above_median(f->rank);
        sums[0] += f->share * below * below;
        sums[1] += f->share * above;
        sums[2] += f->share * above * above + 1e-12;
    }
    const double spread = c->exit.dispersion / c->exit.speed;
    const double lacking = larger(spread * spread + c->exit.beaming * c->exit.beaming - sums[0], 0);
    c->tail = smaller((sqrt(sums[1] * sums[1] + sums[2] * lacking) - sums[1]) / sums[2], 3);
    return sums[0] + c->tail * (2 * sums[1] + c->tail * sums[2]);
}

void collml_draw_direction(const cloud *c, random_state *random, fragment *f) {
    const double height = c->count > 2 ? 2 * random_uniform(random) - 1 : 0;
    const double azimuth = 2 * COLLML_PI * random_uniform(random);
    const double ring = sqrt(1 - height * height);
    f->random = plus(plus(scaled(height, c->pole), ring * cos(azimuth), c->axis),
                     ring * sin(azimuth), cross(c->pole, c->axis));
}

static double shell_distance(const cloud *c, const fragment *f) {
    return c->shell * (1 + SHELL_DEPTH * f->rank);
}

/* Adds to each speed at infinity that of climbing away from the remnants and the slower debris. */
static double set_speeds(cloud *c) {
    const double remnants = c->parts[LARGEST].mass + c->parts[RUNNER].mass;
    double mean = 0;
    for (int i = 0; i < c->count; i++) {
        fragment *f = &c->fragments[i];
        const double final =
            c->exit.speed * (below_median(f->rank) + c->tail * above_median(f->rank));
        const double inside = remnants + c->parts[DEBRIS].mass * f->rank;
        f->speed = final;
        for (int step = 0; step < 4; step++) {
            f->speed =
                sqrt(final * final + 2 * inside / (shell_distance(c, f) + c->time * f->speed));
        }
        f->speed *= f->boost;
        mean += f->share * f->speed;
    }
    return mean;
}

/* Sets the headings, after `steps` steps toward the law's beaming and flatness and the debris'
 * momentum. */
static void steer(cloud *c, double mean_speed, int steps) {
    steering *s = &c->steering;
    for (int step = 0; step <= steps; step++) {
        vec3 beam = {0, 0, 0};
        vec3 fast = {0, 0, 0};
        double spread = 0.02;
        double energies[2] = {1e-30, 1e-30}; /* along the pole, and in all */
        for (int i = 0; i < c->count; i++) {
            fragment *f = &c->fragments[i];
            const double excess = f->speed / mean_speed - 1;
            const vec3 thin = s->flatness < 1 ? c->pole : c->axis;
            const double kept = s->flatness < 1 ? s->flatness : 1 / (s->flatness * s->flatness);
            const vec3 flat = plus(f->random, (kept - 1) * dot(f->random, thin), thin);
            const vec3 sum = plus(plus(flat, 1, s->pull), excess, s->fast_pull);
            f->heading = squared(sum) > 1e-20 ? unit(sum) : f->random;
            beam = plus(beam, f->share, f->heading);
            fast = plus(fast, f->share * excess, f->heading);
            spread += f->share * excess * excess;
            const double energy = f->share * (1 + excess) * (1 + excess);
            energies[0] += energy * dot(f->heading, c->pole) * dot(f->heading, c->pole);
            energies[1] += energy;
        }
        if (step < steps) {
            const vec3 wanted = scaled(c->exit.beaming, c->axis);
            const vec3 moving = scaled(1 / mean_speed, c->parts[DEBRIS].vel);
            s->pull = limited(plus(s->pull, 1, minus(wanted, beam)), 3);
            s->fast_pull =
                limited(plus(s->fast_pull, 0.7 / spread, minus(minus(moving, wanted), fast)), 3);
            if (c->count > 8) {
                const double lack = c->exit.out_of_plane * energies[1] / energies[0];
                s->flatness = clamp(s->flatness * sqrt(clamp(lack, 0.5, 2)), 0.2, 2);
            }
        }
    }
}

/* Gives the cloud its angular momentum by moving each fragment sideways by turn x velocity, which
 * changes no velocity and not the centre of mass. Returns what it could not give, per unit mass. */
static vec3 twist(cloud *c) {
    vec3 lacking = c->spin;
    vec3 rows[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}; /* of the velocities' inertia tensor */
    double trace = 0;
    for (int i = 0; i < c->count; i++) {
        const fragment *f = &c->fragments[i];
        const vec3 v = f->body.vel;
        lacking = plus(lacking, -f->share, cross(f->body.pos, v));
        rows[0] = plus(rows[0], f->share, (vec3){v.y * v.y + v.z * v.z, -v.x * v.y, -v.x * v.z});
        rows[1] = plus(rows[1], f->share, (vec3){-v.x * v.y, v.x * v.x + v.z * v.z, -v.y * v.z});
        rows[2] = plus(rows[2], f->share, (vec3){-v.x * v.z, -v.y * v.z, v.x * v.x + v.y * v.y});
        trace += f->share * squared(v);
    }
    if (trace < 1e-40) {
        return lacking;
    }
    const vec3 given = limited(lacking, c->lever * sqrt(trace));
    const vec3 withheld = minus(lacking, given);
    lacking = given;
    /* Fragments on one line cannot turn about it, so the tensor is kept from being singular. */
    rows[0].x += 1e-4 * trace;
    rows[1].y += 1e-4 * trace;
    rows[2].z += 1e-4 * trace;
    const vec3 minors[] = {cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                           cross(rows[0], rows[1])};
    const double scale = -1 / dot(rows[0], minors[0]);
    for (int step = 0; step < 4; step++) {
        const vec3 turn = scaled(scale, (vec3){dot(minors[0], lacking), dot(minors[1], lacking),
                                               dot(minors[2], lacking)});
        for (int i = 0; i < c->count; i++) {
            fragment *f = &c->fragments[i];
            const vec3 shift = cross(turn, f->body.vel);
            f->body.pos = plus(f->body.pos, 1, shift);
            lacking = plus(lacking, -f->share, cross(shift, f->body.vel));
        }
    }
    return plus(lacking, 1, withheld);
}

static void recentre(cloud *c) {
    vec3 centre = {0, 0, 0};
    vec3 drift = {0, 0, 0};
    for (int i = 0; i < c->count; i++) {
        centre = plus(centre, c->fragments[i].share, c->fragments[i].body.pos);
        drift = plus(drift, c->fragments[i].share, c->fragments[i].body.vel);
    }
    for (int i = 0; i < c->count; i++) {
        c->fragments[i].body.pos = minus(c->fragments[i].body.pos, centre);
        c->fragments[i].body.vel = minus(c->fragments[i].body.vel, drift);
    }
}

vec3 collml_lay_out(cloud *c, int steps) {
    steer(c, set_speeds(c), steps);
    for (int i = 0; i < c->count; i++) {
        fragment *f = &c->fragments[i];
        f->body.vel = scaled(c->shrink * f->speed, f->heading);
        f->body.pos = plus(scaled(shell_distance(c, f), f->heading), c->time, f->body.vel);
    }
    recentre(c);
    const vec3 lacking = twist(c);
    recentre(c); /* a long twist magnifies rounding */
    return lacking;
}
