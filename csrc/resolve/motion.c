/* The orbits on which the parts leave. They are laid out in the pair's units (see collml_pair)
 * about the remnants' centre of mass, and moved into the host's frame last. */
#include "resolve/resolve.h"

/* The most of the pair's energy that the debris' mean motion may take. */
#define DEBRIS_ENERGY 0.8

/* Kept from the runner for each unit of debris, so that it can spread at half the escape speed. */
#define SPREAD_ENERGY 0.25

/* Debris that is left as one body moves at this share of the true escape speed or more, so that it
 * can be unbound within ten contact distances. */
#define SLOWEST_DEBRIS 0.33

/* Fragments must start near the impact, so they carry at most this many times debris_leverage. */
#define NEAR_LEVER 2

/* Where the caller keeps no ledger, light debris goes as many contact distances out as this to
 * carry off the angular momentum that no remnant can hold. */
#define FAR_DISTANCE 500

/* Specific angular momentum below this is rounding. */
#define ROUNDING 1e-9

/* An orbit of a part about the remnants, or of the runner about the largest. */
typedef struct departure {
    vec3 direction; /* a unit vector */
    double speed;
    vec3 momentum; /* specific */
} departure;

/* Turns an orbit's direction into the plane of its angular momentum. Without spins it is there. */
static inline void flatten(departure *orbit) {
    const double along = dot(orbit->direction, orbit->momentum);
    if (along * along > 1e-30 * squared(orbit->momentum)) {
        if (squared(orbit->momentum) > ROUNDING * ROUNDING) {
            orbit->direction = unit_across(orbit->direction, unit(orbit->momentum), ROUNDING);
        }
        orbit->momentum = across(orbit->momentum, orbit->direction);
    }
}

/* The runner's direction and speed at infinity. Rotations about the orbit's axis use half-angle
 * tangents, which need no axis head-on. */
static departure runner_departure(const collml_rules *rules, const collml_pair *pair,
                                  double most_squared) {
    const collml_runner_exit exit = collml_runner_law(&rules->laws->runner, &pair->encounter);
    const double final = smaller(exit.energy * pair->infinity_squared, most_squared);
    const double speed = sqrt(final);
    const double turn = 1 / (1 + final + sqrt(final * (2 + final))) + exit.turn;
    const double half_turn = turn * pair->sin_angle;
    const vec3 inward = scaled(1 / pair->closing, cross(pair->momentum, pair->heading));
    return (departure){
        scaled(1 / (1 + half_turn * half_turn),
               plus(scaled(1 - half_turn * half_turn, pair->heading), 2 * turn, inward)),
        speed, scaled(exit.angular_momentum, pair->momentum)};
}

/* Puts the runner on that hyperbola, at least `distance` from the largest remnant. */
static void place_runner(const departure *orbit, double distance, piece *pieces) {
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    const double infinity_squared = orbit->speed * orbit->speed;
    /* At most 0.9 of its speed is sideways, so that it is clearly receding. */
    const double lever = squared(orbit->momentum) * (1 / 0.81);
    if (lever > distance * (2 * mass + distance * infinity_squared)) {
        distance = lever / (mass + sqrt(mass * mass + lever * infinity_squared));
    }
    const double inverse = 1 / distance;
    const double outward =
        sqrt(infinity_squared + (2 * mass - squared(orbit->momentum) * inverse) * inverse);
    const double lag = inverse / (orbit->speed + outward);
    const double half_lag = lag * lag * squared(orbit->momentum);
    const vec3 direction =
        scaled(1 / (1 + half_lag), plus(scaled(1 - half_lag, orbit->direction), -2 * lag,
                                        cross(orbit->momentum, orbit->direction)));
    const vec3 velocity =
        plus(scaled(outward, direction), inverse, cross(orbit->momentum, direction));
    const double levers[] = {-pieces[RUNNER].mass / mass, pieces[LARGEST].mass / mass};
    for (int i = LARGEST; i <= RUNNER; i++) {
        pieces[i].pos = scaled(levers[i] * distance, direction);
        pieces[i].vel = scaled(levers[i], velocity);
    }
}

static double runner_clearance(const piece *pieces) {
    return CLEARANCE * larger(pieces[LARGEST].radius + pieces[RUNNER].radius, 1);
}

/* The debris' mean velocity when its fragments are about `distance` away. *energy, the pair's, is
 * lowered by what the debris needs. */
static vec3 debris_velocity(const collml_rules *rules, const collml_pair *pair,
                            const collml_debris_exit *exit, const piece *pieces, double distance,
                            double *energy) {
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    const vec3 mean = plus(scaled(exit->forward, pair->heading), exit->outward,
                           across(pair->normal, pair->heading));
    if (squared(mean) < ROUNDING * ROUNDING) {
        return mean;
    }
    /* Relative to the remnants; one that is only a piece of the debris does not recoil. */
    const double recoil = 1 / larger(mass, 0.5);
    const double reduced = mass * pieces[DEBRIS].mass;
    double final = 2 * rules->inflation * squared(mean) * recoil * recoil; /* squared */
    if (0.5 * reduced * final > DEBRIS_ENERGY * *energy) {
        final = 2 * DEBRIS_ENERGY * *energy / reduced;
    }
    *energy -= 0.5 * reduced * final;
    *energy -= smaller(SPREAD_ENERGY * rules->inflation * pieces[DEBRIS].mass, 0.25 * *energy);
    const double climbing = exit->beaming * exit->beaming * 2 * mass / distance;
    return scaled(sqrt((final + climbing) / squared(mean)), mean);
}

/* Raises a velocity until it differs enough from each remnant's for the debris to leave as one
 * body. Beside a runner it gains speed only across the runner's path. */
static vec3 clear_of_remnants(const collml_pair *pair, double inflation, const departure *runner,
                              const piece *pieces, vec3 carried, vec3 velocity) {
    const double least = SLOWEST_DEBRIS * SLOWEST_DEBRIS * 2 * inflation;
    if (pieces[RUNNER].mass == 0) {
        const vec3 direction = squared(velocity) > ROUNDING ? unit(velocity) : pair->normal;
        return squared(velocity) < least ? scaled(sqrt(least), direction) : velocity;
    }
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    const double along = dot(velocity, runner->direction);
    double needed = 0.5 * least - along * along; /* a slower body would need a long lever arm */
    for (int i = LARGEST; i <= RUNNER; i++) {
        const double lever = i == RUNNER ? pieces[LARGEST].mass : -pieces[RUNNER].mass;
        const double gap = along - lever / mass * runner->speed;
        needed = larger(needed, least * (pieces[i].mass + pieces[DEBRIS].mass + 1) / 2 - gap * gap);
    }
    if (needed <= larger(squared(velocity) - along * along, 0)) {
        return velocity;
    }
    vec3 side = across(pair->normal, runner->direction);
    if (squared(side) < ROUNDING * ROUNDING) { /* head-on, only a spin tells the sides apart */
        side = scaled(1 / pieces[DEBRIS].mass, cross(runner->direction, carried));
    }
    side = unit_across(side, runner->direction, ROUNDING);
    return plus(scaled(along, runner->direction), sqrt(needed), side);
}

static int debris_leaves(const piece *pieces) {
    int leaves = 1;
    for (int i = LARGEST; i <= RUNNER && pieces[i].mass > 0; i++) {
        const vec3 pos = minus(pieces[DEBRIS].pos, pieces[i].pos);
        const vec3 vel = minus(pieces[DEBRIS].vel, pieces[i].vel);
        const double distance = length(pos);
        leaves &= distance >= CLEARANCE * (pieces[i].radius + pieces[DEBRIS].radius) &&
                  dot(pos, vel) > 0 &&
                  distance * squared(vel) >= 2.1 * (pieces[i].mass + pieces[DEBRIS].mass);
    }
    return leaves;
}

/* Puts the runner and the debris where they would be some time after the impact: the first time
 * tried at which the debris is clear of both remnants, receding and unbound. */
static void place_whole_debris(const departure *runner, const departure *debris, piece *pieces) {
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    const double inverse = 1 / debris->speed;
    const vec3 offset = scaled(inverse, cross(debris->direction, debris->momentum));
    pieces[DEBRIS].vel = scaled(debris->speed, debris->direction);
    double time = 0;
    for (int i = LARGEST; i <= RUNNER && pieces[i].mass > 0; i++) {
        const double lever = i == RUNNER ? pieces[LARGEST].mass : -pieces[RUNNER].mass;
        const vec3 gap = plus(pieces[DEBRIS].vel, -lever / mass * runner->speed, runner->direction);
        const double slowness = 1 / sqrt(squared(gap) + ROUNDING);
        const double clear = 1.1 * CLEARANCE * (pieces[i].radius + pieces[DEBRIS].radius);
        const double unbound = 2.2 * (pieces[i].mass + pieces[DEBRIS].mass) * slowness * slowness;
        time = larger(time, larger(clear, unbound) * slowness);
    }
    for (int attempt = 0; attempt < 100; attempt++) {
        pieces[DEBRIS].pos = plus(offset, time, pieces[DEBRIS].vel);
        if (pieces[RUNNER].mass == 0) {
            return;
        }
        place_runner(runner, larger(runner_clearance(pieces), time * runner->speed), pieces);
        if (debris_leaves(pieces)) {
            return;
        }
        time *= 1.5;
    }
}

/* Puts the centre of mass of a cloud where a shell about the impact has it. A beam is also moved
 * sideways to carry angular momentum. Returns what remains of `carried`. */
static vec3 place_cloud(vec3 velocity, double beaming, vec3 carried, piece *pieces) {
    if (squared(velocity) <= ROUNDING) {
        return carried;
    }
    const double reduced = (pieces[LARGEST].mass + pieces[RUNNER].mass) * pieces[DEBRIS].mass;
    const double reach = beaming * shell_radius(pieces);
    const vec3 held = limited(carried, 0.5 * reach * reduced * length(velocity));
    const vec3 offset = scaled(1 / squared(velocity), cross(velocity, scaled(1 / reduced, held)));
    pieces[DEBRIS].pos = plus(offset, reach * (1 + SHELL_DEPTH / 2), unit(velocity));
    pieces[DEBRIS].vel = velocity;
    return plus(carried, -reduced, cross(offset, velocity));
}

/* Returns the orbital energy. If it is above `limit`, it slows the parts and moves them apart in
 * the same proportion, which keeps their angular momentum. */
static double hold_energy(double limit, int with_debris, piece *pieces) {
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    double kinetic = 0.5 * mass * pieces[DEBRIS].mass * squared(pieces[DEBRIS].vel);
    double binding = 0;
    for (int i = LARGEST; i <= RUNNER && pieces[i].mass > 0; i++) {
        kinetic += 0.5 * pieces[i].mass * squared(pieces[i].vel);
        for (int j = i + 1; j <= (with_debris ? DEBRIS : RUNNER); j++) {
            if (pieces[j].mass > 0) {
                binding +=
                    pieces[i].mass * pieces[j].mass / length(minus(pieces[i].pos, pieces[j].pos));
            }
        }
    }
    if (kinetic - binding <= limit || !with_debris) {
        return kinetic - binding;
    }
    const double half = 0.5 * binding / kinetic;
    const double factor = half + sqrt(half * half + limit / kinetic);
    for (int i = LARGEST; i <= DEBRIS; i++) {
        pieces[i].pos = scaled(1 / factor, pieces[i].pos);
        pieces[i].vel = scaled(factor, pieces[i].vel);
    }
    return limit;
}

static double host_leverage(const collml_rules *rules, const collml_pair *pair) {
    return rules->inflation * debris_leverage(pair->v_ratio, rules->inflation);
}

/* Sends off the runner and the debris with as much of the angular momentum `left` as they may
 * carry, and takes that from it. A cloud keeps its part as spin, which is returned. */
static vec3 launch(const collml_rules *rules, const collml_pair *pair, int is_cloud, double spare,
                   vec3 *left, piece *pieces) {
    const double mass = pieces[LARGEST].mass + pieces[RUNNER].mass;
    const double loose = pieces[DEBRIS].mass;
    const double leverage = host_leverage(rules, pair);
    double farthest = NEAR_LEVER * leverage;
    if (rules->max_fragments == 0 && loose < mass) {
        const double least = SLOWEST_DEBRIS * SLOWEST_DEBRIS * 2 * rules->inflation;
        const double cruising = loose * least > spare ? spare / loose : least; /* squared */
        farthest = larger(farthest, FAR_DISTANCE * sqrt(cruising + 2.0 / FAR_DISTANCE));
    }

    vec3 velocity = {0, 0, 0};
    double beaming = 0;
    if (pieces[DEBRIS].mass > 0) {
        /* Fragments that are split off later start some three times as far out. */
        const double distance = shell_radius(pieces) * (is_cloud ? 1 + SHELL_DEPTH / 2 : 3);
        const collml_debris_exit exit = collml_debris_law(&rules->laws->debris, &pair->encounter);
        velocity = debris_velocity(rules, pair, &exit, pieces, distance, &spare);
        beaming = exit.beaming;
    }

    departure runner = {pair->heading, 0, {0, 0, 0}};
    vec3 carried = limited(*left, loose * farthest);
    if (pieces[RUNNER].mass > 0) {
        const double reduced = pieces[LARGEST].mass * pieces[RUNNER].mass / mass;
        runner = runner_departure(rules, pair, 2 * spare / reduced);
        carried = limited(plus(*left, -reduced, runner.momentum), loose * leverage);
        runner.momentum = limited(scaled(1 / reduced, minus(*left, carried)), farthest);
        flatten(&runner);
        *left = plus(*left, -reduced, runner.momentum);
    }

    if (is_cloud || pieces[DEBRIS].mass == 0) {
        if (pieces[RUNNER].mass > 0) {
            place_runner(&runner, runner_clearance(pieces), pieces);
        }
        *left = minus(*left, carried);
        return place_cloud(velocity, beaming, carried, pieces);
    }
    velocity = clear_of_remnants(pair, rules->inflation, &runner, pieces, carried, velocity);
    departure debris = {.speed = larger(length(velocity), ROUNDING)};
    debris.momentum = limited(scaled(1 / (loose * mass), carried), farthest);
    debris.direction =
        squared(velocity) > ROUNDING ? scaled(1 / debris.speed, velocity) : pair->normal;
    flatten(&debris);
    *left = plus(*left, -loose * mass, debris.momentum);
    place_whole_debris(&runner, &debris, pieces);
    return (vec3){0, 0, 0};
}

void collml_set_motion(const collml_rules *rules, const collml_pair *pair,
                       collml_products *products) {
    const sphere *target = &pair->bodies[0];
    const sphere *impactor = &pair->bodies[1];
    sphere *parts = products->parts;
    collml_results *results = &products->results;
    const double total = target->mass + impactor->mass;
    const double per_mass = 1 / total;
    const double per_distance = 1 / pair->distance;
    piece pieces[DEBRIS + 1];
    for (int i = LARGEST; i <= DEBRIS; i++) {
        pieces[i].mass = parts[i].mass * per_mass;
        pieces[i].radius = parts[i].radius * per_distance;
        pieces[i].pos = pieces[i].vel = (vec3){0, 0, 0};
    }
    pieces[DEBRIS].mass += parts[DUST].mass * per_mass;
    vec3 left = collml_share_spin(rules, pair, pieces, products);

    const double impactor_share = impactor->mass * per_mass;
    const double spare =
        0.5 * target->mass * per_mass * impactor_share * larger(pair->infinity_squared, 0);
    const int is_cloud = makes_cloud(rules, products);
    vec3 swirl = {0, 0, 0};
    double energy = 0;
    if (pieces[LARGEST].mass == 0 && is_cloud) {
        swirl = limited(left, NEAR_LEVER * host_leverage(rules, pair));
        left = minus(left, swirl);
    } else if (pieces[LARGEST].mass > 0 && pieces[RUNNER].mass + pieces[DEBRIS].mass > 0) {
        swirl = launch(rules, pair, is_cloud, spare, &left, pieces);
        energy = hold_energy(spare, !is_cloud || pieces[DEBRIS].mass == 0, pieces);
    }
    results->energy_loss = larger(spare - energy, 0) * total * pair->speed * pair->speed;
    results->debris_axis =
        squared(pieces[DEBRIS].vel) > 0 ? unit(pieces[DEBRIS].vel) : pair->normal;

    const double to_host = total * pair->distance * pair->speed;
    results->unheld = plus(results->unheld, to_host, left);
    for (int i = DEBRIS; i <= DUST && pieces[DEBRIS].mass > 0; i++) {
        parts[i].spin = scaled(to_host * (parts[i].mass * per_mass / pieces[DEBRIS].mass), swirl);
    }
    if (rules->max_fragments == 0) {
        parts[DEBRIS].spin = plus(parts[DEBRIS].spin, 1, results->unheld);
        results->unheld = (vec3){0, 0, 0};
    }

    const vec3 centre = plus(target->pos, impactor_share, minus(impactor->pos, target->pos));
    const vec3 drift = plus(target->vel, impactor_share, minus(impactor->vel, target->vel));
    const piece *debris = &pieces[DEBRIS];
    for (int i = 0; i < COLLML_PARTS; i++) {
        if (parts[i].mass > 0) {
            const piece *part = i == DUST ? debris : &pieces[i];
            parts[i].pos =
                plus(centre, pair->distance, plus(part->pos, -debris->mass, debris->pos));
            parts[i].vel = plus(drift, pair->speed, plus(part->vel, -debris->mass, debris->vel));
        }
    }
}
