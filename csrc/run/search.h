/* Looks one step ahead for the next impact, for hosts whose own search can step over one.
 *
 * A cheap bound on every pair leaves a few small groups of bodies, and each group is integrated
 * on its own. That is only an estimate, so the alarm comes early by its possible error. A host that
 * advances to the alarm and looks again reaches contact in a few ever shorter steps, and the impact
 * is then one that its own integrator has made. The answer depends on nothing but the arguments.
 */
#ifndef COLLML_RUN_SEARCH_H
#define COLLML_RUN_SEARCH_H

#include "resolve/vec3.h"

#include <stddef.h>

typedef struct collml_mover {
    vec3 pos, vel;
    double gm; /* G times the mass that others feel */
    double radius;
    int is_massless; /* two such bodies pass through each other */
} collml_mover;

typedef struct collml_alarm {
    double time;     /* from now; the whole step if nothing can touch */
    int is_touching; /* whether this pair overlaps now */
    size_t first, second;
} collml_alarm;

/* A body of a group, as the probe moves it. */
typedef struct collml_probed {
    collml_mover now;
    vec3 pull;
    double doubt; /* how far bodies outside the group may move it during the step */
    int is_active;
} collml_probed;

/* All zero is empty. The caller reserves room, and fills in the first part. */
typedef struct collml_search {
    collml_mover *movers;
    size_t count;
    size_t active;    /* the bodies from here on ignore each other */
    double softening; /* of gravity, as a length */
    int has_forces;   /* besides gravity between these bodies */

    size_t capacity, pair_count, pair_capacity;
    double *columns;
    struct collml_surroundings *surroundings;
    struct collml_near_pair *pairs;
    collml_probed *group;
    double last_step, last_step_power;
} collml_search;

/* These two return 0 if memory ran out. `step` is not negative. */
int collml_search_reserve(collml_search *search, size_t count);
int collml_search_ahead(collml_search *search, double step, collml_alarm *alarm);

void collml_search_free(collml_search *search);

/* When, up to `until`, two of the group may first touch. `step` is that of their `doubt`. */
double collml_probe(const collml_search *search, size_t count, double step, double until);

/* The error that we allow for in a pair's separation, over the length of its relative path. */
static inline double path_error(const collml_search *search) {
    return search->has_forces ? 0.1 : 0.01;
}

#endif
