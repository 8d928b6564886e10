/* Debris as fragments that fly out from the impact with the speeds and directions of the SPH runs.
 *
 * The remnants stay as they are, so the fragments must have the debris' momentum, centre of mass
 * and angular momentum exactly. Everything is derived from what a collml_hit holds, and is in the
 * pair's units about the centre of mass of all the parts. */
#include "resolve/resolve.h"

/* The slowest debris, over the median: a tenth of the SPH debris is below 0.36 of it. */
#define SLOWEST 0.2

/* The k-th largest piece has about 1 / k of the mass of the largest. */
#define MOST_PIECES 8

/* The most of the spare energy that the fragments are meant to take. */
#define ENERGY_SHARE 0.8

/* In true escape speeds: the median speed that a merger's own binding energy can always give. */
#define LEAST_SPEED 0.15

/* Attempts at a layout in which all fragments leave, and then at one without overlaps. */
#define STEERED_ATTEMPTS 12
#define ATTEMPTS 80
#define LAST_ATTEMPT 200

/* Holds a caller's numbers, and the lever arms that follow from them, to a range with no overflow.
 */
#define FARTHEST 1e15

typedef struct fragment {
    piece body;   /* position and velocity are relative to the debris' */
    double share; /* of the debris' mass */
    double rank;  /* of its speed: the share of the debris that is slower */
    double speed; /* at infinity; later, where it starts */
    double boost; /* raises that speed if the fragment has failed to leave */
    vec3 random;  /* a unit vector, before steering */
    vec3 heading;
} fragment;

/* A heading is a random one, flattened, plus `pull`, plus `fast_pull` for each unit by which the
 * fragment's speed exceeds the mean's. */
typedef struct steering {
    double flatness;
    vec3 pull, fast_pull;
} steering;

typedef struct cloud {
    double mass, distance, speed; /* the units, in the host's */
    piece parts[DEBRIS + 1];      /* the debris includes the dust, which moves as it does */
    vec3 origin;                  /* the remnants' centre of mass */
    vec3 axis, pole, spin;
    collml_debris_exit exit;
    double tail;   /* of the speeds above the median */
    double shell;  /* its radius */
    double time;   /* of flight beyond the shell */
    double lever;  /* the most that fragments are moved to carry angular momentum */
    double shrink; /* of the velocities about their mean, where energy is lacking */
    steering steering;
    int count;
    fragment fragments[COLLML_MAX_FRAGMENTS];
} cloud;

static vec3 in_units(vec3 v, double unit) {
    const double most = FARTHEST * unit;
    return (vec3){clamp(v.x, -most, most) / unit, clamp(v.y, -most, most) / unit,
                  clamp(v.z, -most, most) / unit};
}

static void read_products(const collml_rules *rules, const collml_products *products, cloud *c) {
    const sphere *parts = products->parts;
    const collml_results *results = &products->results;
    const double solid = parts[LARGEST].mass + parts[RUNNER].mass + parts[DEBRIS].mass;
    const double loose = parts[RUNNER].mass + parts[DEBRIS].mass + parts[DUST].mass;
    c->mass = solid + parts[DUST].mass;
    const double impactor = smaller(loose / c->mass / larger(1 - results->xi, 1e-12), 0.5);
    double volume = 0;
    for (int i = LARGEST; i <= DEBRIS; i++) {
        volume += parts[i].radius * parts[i].radius * parts[i].radius;
    }
    c->distance = cbrt(volume) * cbrt(c->mass / solid) * (cbrt(impactor) + cbrt(1 - impactor));
    c->speed = sqrt(rules->G * c->mass / c->distance);

    vec3 centre = {0, 0, 0};
    vec3 drift = {0, 0, 0};
    for (int i = LARGEST; i <= DEBRIS; i++) {
        piece *part = &c->parts[i];
        *part = (piece){.mass = (parts[i].mass + (i == DEBRIS ? parts[DUST].mass : 0)) / c->mass,
                        .radius = parts[i].radius / c->distance};
        if (part->mass > 0) {
            part->pos = in_units(minus(parts[i].pos, parts[DEBRIS].pos), c->distance);
            part->vel = in_units(minus(parts[i].vel, parts[DEBRIS].vel), c->speed);
        }
        centre = plus(centre, part->mass, part->pos);
        drift = plus(drift, part->mass, part->vel);
    }
    const double remnants = c->parts[LARGEST].mass + c->parts[RUNNER].mass;
    c->origin = remnants > 0 ? minus(scaled(1 / remnants, centre), centre) : (vec3){0, 0, 0};
    vec3 momentum = {0, 0, 0};
    for (int i = LARGEST; i <= DEBRIS; i++) {
        piece *part = &c->parts[i];
        part->pos = minus(part->pos, centre);
        part->vel = minus(part->vel, drift);
        momentum = plus(momentum, part->mass, cross(part->pos, part->vel));
        momentum = plus(momentum, 1, in_units(parts[i].spin, c->mass * c->distance * c->speed));
    }
    c->spin = in_units(parts[DEBRIS].spin, parts[DEBRIS].mass * c->distance * c->speed);
    c->axis = unit(results->debris_axis);
    c->pole = unit_across(momentum, c->axis, 1e-9 * impactor + 1e-100);

    const collml_encounter encounter = {.mass = c->mass / rules->earth_mass,
                                        .mass_ratio = impactor / (1 - impactor),
                                        .v_ratio = results->v_ratio,
                                        .sin_angle = sin(results->angle_deg * (COLLML_PI / 180))};
    c->exit = collml_debris_law(&rules->laws->debris, &encounter);
    c->exit.speed *= sqrt(2 * rules->inflation);
    c->exit.dispersion *= sqrt(2 * rules->inflation);
}

/* Large pieces first, none heavier than the largest remnant; the rest are equal. */
static void share_mass(const collml_rules *rules, const sphere *parts, int most, cloud *c) {
    const sphere *debris = &parts[DEBRIS];
    const double floor = smaller(rules->min_mass, debris->mass) / debris->mass;
    const double whole = (debris->mass + parts[DUST].mass) / debris->mass;
    double largest = smaller(c->exit.piece * whole, 0.45);
    if (parts[LARGEST].mass > 0) {
        largest = smaller(largest, parts[LARGEST].mass / debris->mass);
    }
    double rest = 1;
    int pieces = 0;
    for (; pieces < MOST_PIECES && pieces + 1 < most; pieces++) {
        const double share = largest / (pieces + 1);
        const double others = rest - share;
        if (share < floor || others < floor || others <= 0 ||
            share <= larger(others / (most - pieces - 1), 2 * floor)) {
            break;
        }
        c->fragments[pieces].share = share;
        rest = others;
    }
    const int room = most - pieces;
    c->count = pieces + (floor * room <= rest ? room : (int)larger(rest / floor, 1));
    double rank = 0.5 * rest; /* the large pieces have middling speeds */
    for (int i = 0; i < c->count; i++) {
        fragment *f = &c->fragments[i];
        f->share = i < pieces ? f->share : rest / (c->count - pieces);
        f->body.mass = f->share * c->parts[DEBRIS].mass;
        f->body.radius = i > pieces ? f[-1].body.radius
                                    : collml_rescaled_radius(rules, debris, f->share) / c->distance;
        f->rank = rank + f->share / 2;
        f->rank = smaller(f->rank - (f->rank >= 1), 1 - f->share / 2);
        f->boost = 1;
        rank += f->share;
    }
}

/* Speeds over the median rise evenly up to it, and have an exponential tail above. */
static double below_median(double rank) {
    return SLOWEST + (1 - SLOWEST) * smaller(2 * rank, 1);
}

static double above_median(double rank) {
    return rank > 0.5 ? -log(larger(2 * (1 - rank), 1e-9)) : 0;
}

/* Chooses the tail that gives these fragments the law's dispersion, and returns their mean squared
 * speed over the median's. */
static double fit_tail(cloud *c) {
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

static void draw_direction(const cloud *c, random_state *random, fragment *f) {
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

static vec3 lay_out(cloud *c, int steps) {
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

enum {
    OVERLAPS = 1,
    BOUND = 2,
    HITS = 4
};

/* What is wrong between a fragment and a remnant. Adds their binding energy to *binding. */
static int trouble_with(const piece *remnant, const piece *debris, const piece *body,
                        double *binding) {
    const vec3 pos = minus(plus(debris->pos, 1, body->pos), remnant->pos);
    const vec3 vel = minus(plus(debris->vel, 1, body->vel), remnant->vel);
    const double distance = larger(length(pos), 1e-30);
    const double clear = REACH * (remnant->radius + body->radius);
    const double mass = remnant->mass + body->mass;
    const double infinity_squared = squared(vel) - 2 * mass / distance;
    *binding += remnant->mass * body->mass / distance;
    const int reaches = squared(cross(pos, vel)) < clear * (clear * infinity_squared + 2 * mass);
    return (distance < 1.01 * clear ? OVERLAPS : 0) |
           (infinity_squared * distance < 1e-3 * mass ? BOUND : 0) |
           (reaches && dot(pos, vel) < 0 ? HITS : 0);
}

/* Sets each fragment's trouble, and returns the energy that splitting the debris has added to the
 * motion of the parts. */
static double inspect(const cloud *c, int *troubles) {
    double kinetic = 0;
    double binding = 0;
    for (int i = 0; i < c->count; i++) {
        const piece *body = &c->fragments[i].body;
        kinetic += 0.5 * body->mass * squared(body->vel);
        troubles[i] = 0;
        for (int r = LARGEST; r <= RUNNER && c->parts[r].mass > 0; r++) {
            troubles[i] |= trouble_with(&c->parts[r], &c->parts[DEBRIS], body, &binding);
        }
        for (int j = 0; j < i; j++) {
            const piece *other = &c->fragments[j].body;
            const double distance = larger(length(minus(body->pos, other->pos)), 1e-30);
            binding += body->mass * other->mass / distance;
            troubles[i] |= distance < 1.01 * REACH * (body->radius + other->radius) ? OVERLAPS : 0;
        }
    }
    return kinetic - binding;
}

/* The energy that is left for splitting: that of the pair, less the parts' motion and the binding
 * of the two remnants. */
static double spare_energy(const cloud *c, double orbital_energy) {
    double spare = smaller(larger(orbital_energy, 0) / (c->mass * c->speed * c->speed), 1e30);
    for (int i = LARGEST; i <= DEBRIS; i++) {
        spare -= 0.5 * c->parts[i].mass * squared(c->parts[i].vel);
    }
    if (c->parts[RUNNER].mass > 0) {
        const double apart = length(minus(c->parts[RUNNER].pos, c->parts[LARGEST].pos));
        spare += c->parts[LARGEST].mass * c->parts[RUNNER].mass / larger(apart, 1e-30);
    }
    return spare;
}

/* The first layout to try. Debris that was placed as one body lies beyond the shell, and its
 * fragments are shown at the time when their centre of mass has got there. */
static void start(cloud *c, double spare, double least_speed, random_state *random) {
    const piece *debris = &c->parts[DEBRIS];
    piece about_origin[DEBRIS + 1] = {c->parts[LARGEST], c->parts[RUNNER], *debris};
    const double remnants = c->parts[LARGEST].mass + c->parts[RUNNER].mass;
    /* The runner's own distance has no bearing: fragments that would meet it are drawn again. */
    about_origin[LARGEST].pos =
        limited(minus(c->parts[LARGEST].pos, c->origin), remnants > 0 ? CLEARANCE / 2 : 0);
    c->shell = shell_radius(about_origin);
    const double beyond = dot(minus(debris->pos, c->origin), c->axis) -
                          c->exit.beaming * c->shell * (1 + SHELL_DEPTH / 2);
    const double leaving = remnants > 0 ? dot(debris->vel, c->axis) / remnants : 0;
    c->time = leaving > 1e-6 ? larger(beyond, 0) / leaving : 0;
    c->shrink = 1;

    const double beaming = c->exit.beaming;
    const double pull = beaming < 2.0 / 3 ? 1.5 * beaming : 1 / sqrt(3 * (1 - beaming));
    c->steering = (steering){1, scaled(pull, c->axis), {0, 0, 0}};
    const double needed = 0.5 * debris->mass * fit_tail(c) * c->exit.speed * c->exit.speed;
    const double allowed =
        ENERGY_SHARE * larger(spare + 0.5 * debris->mass * squared(debris->vel), 0);
    if (needed > allowed) {
        c->exit.speed = larger(c->exit.speed * sqrt(allowed / needed), least_speed);
    }
    for (int i = 0; i < c->count; i++) {
        draw_direction(c, random, &c->fragments[i]);
    }
}

/* Where even the slowest fragments need more energy than there is, they stay near the debris' own
 * orbit, as a cloud whose self-gravity pays for its spread. */
static void save_energy(cloud *c, int attempt, double least_speed) {
    c->exit.speed = larger(0.8 * c->exit.speed, least_speed);
    if (least_speed == 0 && attempt >= STEERED_ATTEMPTS) {
        c->shrink *= 0.7;
        c->shell = larger(0.7 * c->shell, c->parts[DEBRIS].radius);
    }
}

int collml_make_fragments(const collml_rules *rules, int most, int is_cloud, random_state *random,
                          collml_products *products, sphere *fragments) {
    const sphere *debris = &products->parts[DEBRIS];
    if (most == 1 || 0.5 * debris->mass < rules->min_mass) {
        fragments[0] = *debris;
        return 1;
    }
    cloud c;
    read_products(rules, products, &c);
    share_mass(rules, products->parts, most, &c);
    const double spare = spare_energy(&c, products->results.orbital_energy);
    const double least_speed = is_cloud ? LEAST_SPEED * sqrt(2 * rules->inflation) : 0;
    start(&c, spare, least_speed, random);
    c.lever = is_cloud ? c.shell : FARTHEST;

    vec3 lacking;
    double energy;
    for (int attempt = 0;; attempt++) {
        int troubles[COLLML_MAX_FRAGMENTS];
        lacking = lay_out(&c, attempt == 0 ? 8 : attempt < STEERED_ATTEMPTS);
        energy = inspect(&c, troubles);
        const int heeded = attempt < ATTEMPTS && c.shrink == 1 ? OVERLAPS | BOUND | HITS : OVERLAPS;
        int found = 0;
        for (int i = 0; i < c.count; i++) {
            found |= troubles[i] & heeded;
            if (troubles[i] & heeded) {
                draw_direction(&c, random, &c.fragments[i]);
                c.fragments[i].boost *= troubles[i] & heeded & BOUND ? 1.05 : 1;
            }
        }
        const int costly =
            energy > spare && attempt < ATTEMPTS && (!is_cloud || c.exit.speed > least_speed);
        if (attempt == LAST_ATTEMPT || (!found && !costly)) {
            break;
        }
        if (costly) {
            save_energy(&c, attempt, least_speed);
        }
        if (found & OVERLAPS) {
            c.shell *= attempt < ATTEMPTS ? 1.03 : 1.15;
        }
    }

    /* What the orbits do not hold of the debris' spin, taken in the host's units to be exact. */
    const double to_host = debris->mass * c.distance * c.speed;
    vec3 spin = plus(debris->spin, -to_host, minus(c.spin, lacking));
    if (is_cloud) {
        products->results.unheld = plus(products->results.unheld, 1, spin);
        products->results.energy_loss = (spare - energy) * c.mass * c.speed * c.speed;
        products->parts[DEBRIS].spin = minus(debris->spin, spin);
        spin = (vec3){0, 0, 0};
    }
    for (int i = 0; i < c.count; i++) {
        const fragment *f = &c.fragments[i];
        fragments[i] = *debris;
        fragments[i].mass = larger(f->share * debris->mass, rules->min_mass);
        fragments[i].radius = f->body.radius * c.distance;
        fragments[i].pos = plus(debris->pos, c.distance, f->body.pos);
        fragments[i].vel = plus(debris->vel, c.speed, f->body.vel);
        fragments[i].spin = scaled(f->share, spin);
    }
    return c.count;
}
