/* Debris as fragments that fly out from the impact with the speeds and directions of the SPH runs.
 *
 * The remnants stay as they are, so the fragments must have the debris' momentum, centre of mass
 * and angular momentum exactly. Everything is derived from what a collml_hit holds, and is in the
 * pair's units about the centre of mass of all the parts. */
#include "resolve/cloud.h"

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
    const double needed = 0.5 * debris->mass * collml_fit_tail(c) * c->exit.speed * c->exit.speed;
    const double allowed =
        ENERGY_SHARE * larger(spare + 0.5 * debris->mass * squared(debris->vel), 0);
    if (needed > allowed) {
        c->exit.speed = larger(c->exit.speed * sqrt(allowed / needed), least_speed);
    }
    for (int i = 0; i < c->count; i++) {
        collml_draw_direction(c, random, &c->fragments[i]);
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

/* Draws a new direction for each fragment that has one of the `heeded` troubles, and returns those.
 */
static int redraw(cloud *c, const int *troubles, int heeded, random_state *random) {
    int found = 0;
    for (int i = 0; i < c->count; i++) {
        if (troubles[i] & heeded) {
            found |= troubles[i] & heeded;
            collml_draw_direction(c, random, &c->fragments[i]);
            c->fragments[i].boost *= troubles[i] & heeded & BOUND ? 1.05 : 1;
        }
    }
    return found;
}

/* Lays the cloud out until all fragments leave within the spare energy or, failing that, until none
 * overlaps. Sets the energy taken, and returns as collml_lay_out does. */
static vec3 settle(cloud *c, double spare, double least_speed, random_state *random,
                   double *energy) {
    for (int attempt = 0;; attempt++) {
        int troubles[COLLML_MAX_FRAGMENTS];
        const vec3 lacking = collml_lay_out(c, attempt == 0 ? 8 : attempt < STEERED_ATTEMPTS);
        *energy = inspect(c, troubles);
        const int hopeful = attempt < ATTEMPTS;
        const int found = redraw(
            c, troubles, hopeful && c->shrink == 1 ? OVERLAPS | BOUND | HITS : OVERLAPS, random);
        const int costly =
            hopeful && *energy > spare && (least_speed == 0 || c->exit.speed > least_speed);
        if (attempt == LAST_ATTEMPT || (!found && !costly)) {
            return lacking;
        }
        if (costly) {
            save_energy(c, attempt, least_speed);
        }
        if (found & OVERLAPS) {
            c->shell *= hopeful ? 1.03 : 1.15;
        }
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

    double energy;
    const vec3 lacking = settle(&c, spare, least_speed, random, &energy);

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
