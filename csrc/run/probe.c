/* Follows a small group of bodies through a step by leapfrog, until two of them may touch. */
#include "physics/impact.h"
#include "run/search.h"

/* Shares of a pair's orbital and crossing times that one leap may take. */
#define ORBIT_SHARE 0.04
#define CROSSING_SHARE 0.25

/* The alarm aims this far inside contact, so that the last step ends in an overlap. Grazes that
 * are shallower, within 1.2 degrees of a miss, may pass. */
#define DEPTH 2e-4

/* After this many leaps the alarm is raised, so that the host takes over from there. */
enum {
    MOST_LEAPS = 100000
};

static int interact(const collml_probed *a, const collml_probed *b) {
    return !(a->now.is_massless && b->now.is_massless);
}

/* Sets each body's pull, and returns the longest leap that follows every pair. The active bodies
 * come first. */
static double accelerate(collml_probed *group, size_t count, double softening, double longest) {
    double longest_squared = longest * longest;
    for (size_t i = 0; i < count; i++) {
        group[i].pull = (vec3){0, 0, 0};
    }
    for (collml_probed *a = group; a < group + count && a->is_active; a++) {
        for (collml_probed *b = a + 1; b < group + count; b++) {
            const vec3 apart = minus(b->now.pos, a->now.pos);
            const double square = squared(apart) + softening * softening;
            const double gm = a->now.gm + b->now.gm;
            if (gm == 0 || square == 0) {
                continue;
            }
            const double per_cube = 1 / (square * sqrt(square));
            a->pull = plus(a->pull, b->now.gm * per_cube, apart);
            b->pull = plus(b->pull, -a->now.gm * per_cube, apart);
            const double rate_squared = larger(gm * per_cube * (1 / (ORBIT_SHARE * ORBIT_SHARE)),
                                               squared(minus(b->now.vel, a->now.vel)) /
                                                   (square * (CROSSING_SHARE * CROSSING_SHARE)));
            longest_squared =
                longest_squared * rate_squared > 1 ? 1 / rate_squared : longest_squared;
        }
    }
    return smaller(sqrt(longest_squared), longest);
}

static void kick(collml_probed *group, size_t count, double time) {
    for (size_t i = 0; i < count; i++) {
        group[i].now.vel = plus(group[i].now.vel, time, group[i].pull);
    }
}

/* When a pair that drifts on from `elapsed` comes within contact plus the error so far. */
static double time_to_touch(const collml_probed *a, const collml_probed *b, double error,
                            double elapsed, double step) {
    const double contact = a->now.radius + b->now.radius;
    const vec3 apart = minus(b->now.pos, a->now.pos);
    const vec3 motion = minus(b->now.vel, a->now.vel);
    const double growth = error * length(motion);
    const double within = (1 - DEPTH) * contact + growth * elapsed +
                          (a->doubt + b->doubt) * (elapsed / step) * (elapsed / step);
    const double clearance = squared(apart) - within * within;
    if (contact == 0 || clearance <= 0) {
        return contact == 0 ? HUGE_VAL : 0;
    }
    const double closing = within * growth - dot(apart, motion);
    const double discriminant = closing * closing - (squared(motion) - growth * growth) * clearance;
    return closing > 0 && discriminant >= 0 ? clearance / (closing + sqrt(discriminant)) : HUGE_VAL;
}

double collml_probe(const collml_search *search, size_t count, double step, double until) {
    collml_probed *group = search->group;
    double elapsed = 0;
    double leap = accelerate(group, count, search->softening, until);
    for (int leaps = 0; leaps < MOST_LEAPS; leaps++) {
        kick(group, count, leap / 2);
        double soonest = HUGE_VAL;
        for (const collml_probed *a = group; a < group + count && a->is_active; a++) {
            for (const collml_probed *b = a + 1; b < group + count; b++) {
                if (interact(a, b)) {
                    soonest =
                        smaller(soonest, time_to_touch(a, b, path_error(search), elapsed, step));
                }
            }
        }
        if (soonest < leap) {
            return elapsed + soonest;
        }
        if (leap >= until - elapsed) {
            return until;
        }
        for (size_t i = 0; i < count; i++) {
            group[i].now.pos = plus(group[i].now.pos, leap, group[i].now.vel);
        }
        elapsed += leap;
        const double next = accelerate(group, count, search->softening, until - elapsed);
        kick(group, count, leap / 2);
        leap = next;
    }
    return elapsed;
}
