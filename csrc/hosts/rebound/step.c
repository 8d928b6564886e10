/* One step of the simulation. Unless two bodies touch, it is exactly the integrator's own. */
#include "hosts/rebound/adapter.h"

#include <float.h>

/* Each impact at one instant moves its products, which may then overlap others, but not for ever.
 */
enum {
    MOST_AT_ONCE_PER_BODY = 20
};

static int refuse_particle(collml_rebound *adapter, size_t index) {
    return collml_run_fail(adapter->run, COLLML_BAD_RUN,
                           "particle %zu has a mass, radius, position or velocity that is negative "
                           "or not finite",
                           index);
}

/* Without safe_mode, MERCURIUS leaves the star's own velocity unset between steps. */
static vec3 recoil_of_star(const collml_search *search) {
    vec3 momentum = {0, 0, 0};
    for (size_t i = 1; i < search->count; i++) {
        momentum = plus(momentum, search->movers[i].gm, search->movers[i].vel);
    }
    return search->movers[0].gm > 0 ? scaled(-1 / search->movers[0].gm, momentum) : momentum;
}

/* `step` has the sign of the direction of time, and the alarm's time is its size. */
static int look_ahead(collml_rebound *adapter, double step, collml_alarm *alarm) {
    collml_search *search = &adapter->search;
    const size_t count = particle_count(adapter);
    if (!collml_search_reserve(search, count)) {
        return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    }
    const int gravity = SIM(adapter, int, gravity);
    const double G = gravity == GRAVITY_NONE && adapter->integrator == IAS15 ? 0 : adapter->G;
    const double sign = copysign(1, step);
    search->count = count;
    search->active = active_count(adapter);
    search->softening = SIM(adapter, double, softening);
    search->has_forces = SIM(adapter, hook *, additional_forces) || gravity > GRAVITY_COMPENSATED;
    const size_t pulling = SIM(adapter, int, testparticle_type) ? count : search->active;
    const particle *particles = particles_of(adapter);
    for (size_t i = 0; i < count; i++) {
        const particle *p = &particles[i];
        search->movers[i] = (collml_mover){from(p->pos), scaled(sign, from(p->vel)),
                                           i < pulling ? G * p->m : 0, p->r, p->m == 0};
        const double size = squared(from(p->pos)) + squared(from(p->vel)) + p->m + p->r;
        if (!within(size, 0, DBL_MAX) || p->m < 0 || p->r < 0) {
            return refuse_particle(adapter, i);
        }
    }
    if (!SIM(adapter, unsigned, is_synchronized) && count > 0) {
        search->movers[0].vel = recoil_of_star(search);
    }
    return collml_search_ahead(search, fabs(step), alarm)
               ? COLLML_OK
               : collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
}

/* Resolves every overlap, and then looks ahead. */
static int clear_the_way(collml_rebound *adapter, double step, collml_alarm *alarm) {
    const size_t most = MOST_AT_ONCE_PER_BODY * particle_count(adapter);
    int status = look_ahead(adapter, step, alarm);
    for (size_t resolved = 0; status >= 0 && alarm->is_touching; resolved++) {
        status = resolved < most ? collml_rebound_collide(adapter, alarm->first, alarm->second)
                                 : collml_run_fail(adapter->run, COLLML_BAD_RUN,
                                                   "the bodies are too crowded to come apart");
        status = status < 0 ? status : look_ahead(adapter, step, alarm);
    }
    return status;
}

/* The integrator's own step, with REBOUND's search off. The hybrids leave their own gravity set,
 * which another integrator would crash on. */
static void advance(collml_rebound *adapter) {
    const int gravity = SIM(adapter, int, gravity);
    hook *const custom = SIM(adapter, hook *, gravity_custom);
    SIM(adapter, int, collision) = SEARCH_NONE;
    adapter->step(adapter->simulation, adapter->state);
    SIM(adapter, int, gravity) = gravity;
    SIM(adapter, hook *, gravity_custom) = custom;
}

/* A step toward an alarm, which the clock can show however late it is. */
static double step_to(const collml_rebound *adapter, const collml_alarm *alarm, double whole) {
    const double now = SIM(adapter, double, t);
    const double size = smaller(larger(alarm->time, 4 * DBL_EPSILON * fabs(now)), fabs(whole));
    return size == fabs(whole) ? whole : (now + copysign(size, whole)) - now;
}

/* IAS15 chooses its own steps, so a shorter one is all that is needed. */
static int step_adaptively(collml_rebound *adapter) {
    const double wanted = SIM(adapter, double, dt);
    collml_alarm alarm = {0};
    const int status = clear_the_way(adapter, wanted, &alarm);
    if (status < 0) {
        return status;
    }
    /* Each call of `integrate` forgets the last step, so a restart would differ in the last bit. */
    if (SIM(adapter, double, dt_last_done) == 0 && adapter->last_step * wanted > 0) {
        SIM(adapter, double, dt_last_done) = adapter->last_step;
    }
    const double allowed = step_to(adapter, &alarm, wanted);
    SIM(adapter, double, dt) = allowed;
    advance(adapter);
    adapter->last_step = SIM(adapter, double, dt_last_done);
    if (allowed == wanted) {
        return COLLML_OK;
    }
    /* Its proposal is at most four times the last step, and is that step if it is fixed. */
    const double growth = SIM(adapter, double, dt) / allowed;
    if (growth == 1 || growth > 3.99) {
        SIM(adapter, double, dt) = wanted;
    }
    return clear_the_way(adapter, copysign(0, wanted), &alarm);
}

/* All that a hybrid's step changes, but for the particles. */
typedef struct moment {
    double t, centre[3];
    unsigned is_synchronized, did_modify_particles;
    size_t switching_radii;
} moment;

static moment remember(collml_rebound *adapter) {
    collml_text_clear(&adapter->backup);
    collml_text_add(&adapter->backup, (const char *)particles_of(adapter),
                    particle_count(adapter) * sizeof(particle));
    moment now = {.t = SIM(adapter, double, t),
                  .is_synchronized = SIM(adapter, unsigned, is_synchronized),
                  .did_modify_particles = SIM(adapter, unsigned, did_modify_particles)};
    if (adapter->integrator == MERCURIUS) {
        memcpy(now.centre, &STATE(adapter, double, mercurius_com_pos), sizeof now.centre);
        now.switching_radii = STATE(adapter, size_t, mercurius_N_allocated_dcrit);
    }
    return now;
}

static void go_back(collml_rebound *adapter, const moment *then) {
    memcpy(particles_of(adapter), adapter->backup.data, adapter->backup.size);
    SIM(adapter, double, t) = then->t;
    SIM(adapter, unsigned, is_synchronized) = then->is_synchronized;
    SIM(adapter, unsigned, did_modify_particles) = then->did_modify_particles;
    if (adapter->integrator == MERCURIUS) {
        memcpy(&STATE(adapter, double, mercurius_com_pos), then->centre, sizeof then->centre);
        STATE(adapter, size_t, mercurius_N_allocated_dcrit) = then->switching_radii;
    }
}

/* Goes from alarm to alarm until the rest of the step is clear, and returns that rest. */
static int approach(collml_rebound *adapter, double end, double *rest) {
    collml_alarm alarm = {0};
    int status = clear_the_way(adapter, *rest, &alarm);
    while (status >= 0 && alarm.time < fabs(*rest) && SIM(adapter, int, status) <= 0) {
        const double part = SIM(adapter, double, dt) = step_to(adapter, &alarm, *rest);
        advance(adapter);
        const double left = end - SIM(adapter, double, t);
        *rest = part == *rest || left * part <= 0 ? copysign(0, part) : left;
        status = clear_the_way(adapter, *rest, &alarm);
    }
    return status;
}

/* A hybrid's step keeps its length, and is divided at each impact. After a false alarm it is taken
 * again, whole, so that it stays symplectic. */
static int step_in_parts(collml_rebound *adapter) {
    const double whole = SIM(adapter, double, dt);
    const double collisions = adapter->run->books.collisions;
    const moment start = remember(adapter);
    if (adapter->backup.failed) {
        return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    }
    ((hook *)adapter->at.synchronize)(adapter->simulation);
    unsigned always_safe = 1;
    unsigned *safe_mode = adapter->integrator == MERCURIUS
                              ? &STATE(adapter, unsigned, mercurius_safe_mode)
                              : &always_safe;
    const unsigned chosen = *safe_mode;
    *safe_mode = 1;
    double rest = whole;
    const int status = approach(adapter, start.t + whole, &rest);
    const int is_going = status >= 0 && SIM(adapter, int, status) <= 0;
    const int collided = adapter->run->books.collisions > collisions;
    if (is_going && collided && rest != 0) {
        SIM(adapter, double, dt) = rest;
        advance(adapter);
    }
    *safe_mode = chosen;
    SIM(adapter, double, dt) = SIM(adapter, double, dt_last_done) = whole;
    if (is_going && !collided) {
        go_back(adapter, &start);
        advance(adapter);
        return status;
    }
    if (adapter->integrator == MERCURIUS) { /* its switching radii are those of a part now */
        STATE(adapter, size_t, mercurius_N_allocated_dcrit) = 0;
    }
    SIM(adapter, double, t) = is_going ? start.t + whole : SIM(adapter, double, t);
    return status;
}

static int step_evenly(collml_rebound *adapter) {
    const double whole = SIM(adapter, double, dt);
    if (adapter->integrator == TRACE && whole < 0) {
        return collml_run_fail(adapter->run, COLLML_BAD_RUN,
                               "TRACE ignores close encounters when it runs backward; use "
                               "MERCURIUS or IAS15");
    }
    /* Without safe_mode, MERCURIUS must be told that a synchronisation has changed its frame. */
    if (adapter->integrator == MERCURIUS && !STATE(adapter, unsigned, mercurius_safe_mode)) {
        SIM(adapter, unsigned, did_modify_particles) |= SIM(adapter, unsigned, is_synchronized);
    }
    collml_alarm alarm = {0};
    const int status = look_ahead(adapter, whole, &alarm);
    if (status >= 0 && (alarm.is_touching || alarm.time < fabs(whole))) {
        return step_in_parts(adapter);
    }
    if (status >= 0) {
        advance(adapter);
    }
    return status;
}

static int settle(collml_rebound *adapter) {
    int status = collml_rebound_match(adapter, 0);
    status = status < 0 ? status : collml_run_start(adapter->run, SIM(adapter, double, t));
    status = status < 0 ? status : collml_rebound_save(adapter, NOBODY);
    adapter->is_settled = status == COLLML_OK;
    return status;
}

void collml_rebound_step(void *simulation, void *state) {
    collml_rebound *adapter = collml_rebound_of(simulation);
    (void)state;
    int status = collml_rebound_check_host(adapter);
    if (status >= 0 && !(adapter->is_settled && collml_rebound_is_matched(adapter))) {
        status = settle(adapter);
    }
    if (adapter->departed.size > 0) {
        collml_rebound_forget_departed(adapter);
    }
    if (status >= 0) {
        status = adapter->integrator == IAS15 ? step_adaptively(adapter) : step_evenly(adapter);
    }
    collml_rebound_idle_search(adapter);
    if (status < 0) {
        collml_rebound_stop(adapter);
    }
}
