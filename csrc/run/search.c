/* Which bodies could touch within a step. */
#include "run/search.h"

#include "physics/impact.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Two bodies at rest fall together within a step h from 0.93 (G M h^2)^(1/3). */
#define FREE_FALL 1.3

/* A tide moves a pair by at most (n h)^2 of its separation, where n is the orbital frequency. */
#define TIDE 1.5

enum {
    BLOCK = 16
};

enum {
    X,
    Y,
    Z,
    REACH, /* how far from its place a body can touch or pull another during the step */
    ROOT_OF,
    ROOT, /* the cube root of ROOT_OF, which was the body's gm */
    COLUMNS
};

typedef struct collml_surroundings {
    double wander; /* how far its neighbours may pull a body from its path */
    double doubt;  /* the part of that from neighbours outside its group */
    size_t leader; /* of its group: the member with the lowest index */
    size_t next;   /* in its group, or 0 */
    size_t last;   /* in a leader's group */
    int is_suspect;
} surroundings;

typedef struct collml_near_pair {
    size_t body[2];
    double gap;      /* the least between their surfaces, without the pull of neighbours */
    double moved[2]; /* how far each may be pulled by the other */
} near_pair;

static double *column(const collml_search *search, size_t which) {
    return search->columns + which * search->capacity;
}

void collml_search_free(collml_search *search) {
    free(search->movers);
    free(search->columns);
    free(search->surroundings);
    free(search->pairs);
    free(search->group);
    memset(search, 0, sizeof *search);
}

int collml_search_reserve(collml_search *search, size_t count) {
    if (count > search->capacity) {
        collml_search_free(search);
        search->movers = calloc(2 * count, sizeof *search->movers);
        search->columns = calloc(2 * count, COLUMNS * sizeof *search->columns);
        search->surroundings = calloc(2 * count, sizeof *search->surroundings);
        search->group = calloc(2 * count, sizeof *search->group);
        const int complete =
            search->movers && search->columns && search->surroundings && search->group;
        search->capacity = complete ? 2 * count : 0;
    }
    return count <= search->capacity;
}

static size_t heaviest(const collml_search *search) {
    size_t central = 0;
    for (size_t i = 1; i < search->active; i++) {
        central = search->movers[i].gm > search->movers[central].gm ? i : central;
    }
    return central;
}

static void measure_reach(collml_search *search, size_t central, double step) {
    if (step != search->last_step) {
        search->last_step = step;
        search->last_step_power = cbrt(step * step);
    }
    const collml_mover star = search->movers[central];
    const double stretch = step * (1 + path_error(search));
    double *root_of = column(search, ROOT_OF);
    double *root = column(search, ROOT);
    for (size_t i = 0; i < search->count; i++) {
        const collml_mover *body = &search->movers[i];
        if (body->gm != root_of[i]) {
            root_of[i] = body->gm;
            root[i] = cbrt(body->gm);
        }
        const double distance_squared = squared(minus(body->pos, star.pos));
        const double falling = distance_squared > 0 ? 2 * step * star.gm / distance_squared : 0;
        column(search, X)[i] = body->pos.x;
        column(search, Y)[i] = body->pos.y;
        column(search, Z)[i] = body->pos.z;
        column(search, REACH)[i] = body->radius + FREE_FALL * root[i] * search->last_step_power +
                                   stretch * (length(minus(body->vel, star.vel)) + falling);
    }
}

/* The square of the orbital frequency, where the body comes nearest to the star. */
static double tide_on(const collml_mover *body, const collml_mover *star, double step) {
    const vec3 pos = minus(body->pos, star->pos);
    const double now = squared(pos);
    const double least =
        clamp(now + 2 * step * dot(pos, minus(body->vel, star->vel)), now / 16, now);
    return least > 0 ? star->gm / (least * sqrt(least)) : 0;
}

static near_pair measure_pair(const collml_search *search, size_t central, double step, size_t i,
                              size_t j) {
    const collml_mover *a = &search->movers[i];
    const collml_mover *b = &search->movers[j];
    const collml_mover *star = &search->movers[central];
    const vec3 apart = minus(b->pos, a->pos);
    const vec3 motion = minus(b->vel, a->vel);
    const double distance = length(apart);
    const double speed = length(motion);
    const double when = speed > 0 ? clamp(-dot(apart, motion) / (speed * speed), 0, step) : 0;
    const double tide = i == central || j == central
                            ? 0
                            : larger(tide_on(a, star, step), tide_on(b, star, step)) * step * step;
    const double miss = length(plus(apart, when, motion)) - path_error(search) * speed * step -
                        TIDE * tide * (distance + speed * step);
    near_pair pair = {{i, j}, miss - a->radius - b->radius, {0, 0}};

    /* Twice the steady pull or twice a flyby's kick, and at most what turning round would do. */
    const double gm = a->gm + b->gm;
    if (gm > 0 && distance > 0) {
        double moved = 2 * step * (speed + sqrt(2 * gm / distance));
        if (miss > 0) {
            moved = smaller(moved, gm * step * step / (miss * larger(miss, speed * step / 4)));
        }
        pair.moved[0] = moved * b->gm / gm;
        pair.moved[1] = moved * a->gm / gm;
    }
    return pair;
}

static int keep_pair(collml_search *search, near_pair pair) {
    if (search->pair_count == search->pair_capacity) {
        const size_t capacity = 2 * search->pair_capacity + 16;
        near_pair *pairs = realloc(search->pairs, capacity * sizeof *pairs);
        if (!pairs) {
            return 0;
        }
        search->pairs = pairs;
        search->pair_capacity = capacity;
    }
    search->pairs[search->pair_count++] = pair;
    return 1;
}

/* Whether the bodies from `first` to before `end` are all beyond the reach of body `i`. With sign
 * bits in place of comparisons, the loop becomes vector code. */
static inline int all_out_of_reach(const collml_search *search, size_t i, size_t first,
                                   size_t end) {
    const double *x = column(search, X);
    const double *y = column(search, Y);
    const double *z = column(search, Z);
    const double *reach = column(search, REACH);
    uint64_t signs = UINT64_MAX;
#pragma GCC unroll 1
    for (size_t j = first; j < end; j++) {
        const double both = reach[i] + reach[j];
        const double room = both * both - squared((vec3){x[j] - x[i], y[j] - y[i], z[j] - z[i]});
        uint64_t bits;
        memcpy(&bits, &room, sizeof bits);
        signs &= bits;
    }
    return (int)(signs >> 63);
}

static int keep_near_pairs(collml_search *search, size_t central, double step, size_t i,
                           size_t first, size_t end) {
    for (size_t j = first; j < end; j++) {
        if (!all_out_of_reach(search, i, j, j + 1) &&
            !(search->movers[i].is_massless && search->movers[j].is_massless) &&
            !keep_pair(search, measure_pair(search, central, step, i, j))) {
            return 0;
        }
    }
    return 1;
}

static int find_near_pairs(collml_search *search, size_t central, double step) {
    int kept = 1;
    search->pair_count = 0;
    for (size_t i = 0; i < search->active; i++) {
        size_t j = i + 1;
        for (; j + BLOCK <= search->count; j += BLOCK) {
            if (!all_out_of_reach(search, i, j, j + BLOCK)) {
                kept &= keep_near_pairs(search, central, step, i, j, j + BLOCK);
            }
        }
        kept &= keep_near_pairs(search, central, step, i, j, search->count);
    }
    return kept;
}

/* The deepest overlap comes first. */
static void find_overlap(const collml_search *search, collml_alarm *alarm) {
    double deepest = HUGE_VAL;
    for (size_t k = 0; k < search->pair_count; k++) {
        const near_pair *pair = &search->pairs[k];
        const collml_mover *a = &search->movers[pair->body[0]];
        const collml_mover *b = &search->movers[pair->body[1]];
        const double contact = a->radius + b->radius;
        if (pair->gap > 0 || contact == 0) {
            continue;
        }
        const double separation = length(minus(a->pos, b->pos)) / contact;
        if (separation <= 1 && separation < deepest) {
            deepest = separation;
            *alarm = (collml_alarm){0, 1, pair->body[0], pair->body[1]};
        }
    }
}

static size_t leader_of(surroundings *around, size_t body) {
    while (around[body].leader != body) {
        around[body].leader = around[around[body].leader].leader;
        body = around[body].leader;
    }
    return body;
}

/* Joins the bodies of every pair that could touch. The central body is in every group, so it
 * joins none. Returns whether there is any such pair. */
static int form_groups(collml_search *search, size_t central) {
    surroundings *around = search->surroundings;
    for (size_t i = 0; i < search->count; i++) {
        around[i] = (surroundings){.leader = i};
    }
    const near_pair *const end = search->pairs + search->pair_count;
    for (const near_pair *pair = search->pairs; pair < end; pair++) {
        for (int k = 0; k < 2 && pair->body[0] != central && pair->body[1] != central; k++) {
            around[pair->body[k]].wander += pair->moved[k];
        }
    }
    int any = 0;
    for (const near_pair *pair = search->pairs; pair < end; pair++) {
        const size_t i = pair->body[0];
        const size_t j = pair->body[1];
        const int with_central = i == central || j == central;
        const double falling = with_central ? pair->moved[0] + pair->moved[1] : 0;
        if (pair->gap > around[i].wander + around[j].wander + falling) {
            continue;
        }
        any = around[i].is_suspect = around[j].is_suspect = 1;
        const size_t a = leader_of(around, i);
        const size_t b = leader_of(around, j);
        if (!with_central) {
            around[a > b ? a : b].leader = a > b ? b : a;
        }
    }
    return any;
}

static void list_groups(collml_search *search, size_t central) {
    surroundings *around = search->surroundings;
    around[central].is_suspect = 0;
    for (size_t i = 0; i < search->count; i++) {
        surroundings *leader = &around[leader_of(around, i)];
        if (leader != &around[i]) {
            around[leader->last].next = i;
        }
        leader->last = i;
    }
    for (size_t k = 0; k < search->pair_count; k++) {
        const size_t *body = search->pairs[k].body;
        if (body[0] != central && body[1] != central &&
            leader_of(around, body[0]) != leader_of(around, body[1])) {
            around[body[0]].doubt += search->pairs[k].moved[0];
            around[body[1]].doubt += search->pairs[k].moved[1];
        }
    }
}

int collml_search_ahead(collml_search *search, double step, collml_alarm *alarm) {
    *alarm = (collml_alarm){.time = step};
    if (search->count < 2) {
        return 1;
    }
    const size_t central = heaviest(search);
    measure_reach(search, central, step);
    if (!find_near_pairs(search, central, step)) {
        return 0;
    }
    if (search->pair_count == 0) {
        return 1;
    }
    find_overlap(search, alarm);
    if (alarm->is_touching || step == 0 || !form_groups(search, central)) {
        return 1;
    }
    list_groups(search, central);
    const surroundings *around = search->surroundings;
    for (size_t leader = 0; leader < search->count; leader++) {
        if (!around[leader].is_suspect || around[leader].leader != leader) {
            continue;
        }
        size_t count = 0;
        search->group[count++] = (collml_probed){.now = search->movers[central], .is_active = 1};
        size_t i = leader;
        do {
            search->group[count++] = (collml_probed){.now = search->movers[i],
                                                     .doubt = around[i].doubt,
                                                     .is_active = i < search->active};
            i = around[i].next;
        } while (i > 0);
        alarm->time = collml_probe(search, count, step, alarm->time);
    }
    return 1;
}
