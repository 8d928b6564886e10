/* Stands in for the integrator's functions, also after the user has chosen another integrator. */
#include "hosts/rebound/adapter.h"

static const char *const integrators[] = {
    [IAS15] = "ias15", [MERCURIUS] = "mercurius", [TRACE] = "trace"};

static void will_remove(void *simulation, size_t index) {
    collml_rebound *adapter = collml_rebound_of(simulation);
    if (!adapter->is_colliding && index < particle_count(adapter) &&
        collml_rebound_depart(adapter, index) < 0) {
        adapter->is_settled = 0; /* the next step meets the same error, or finds the body gone */
    }
    /* MERCURIUS would overrun its switching radii if particles have been added since its step. */
    if (adapter->integrator == MERCURIUS &&
        STATE(adapter, size_t, mercurius_N_allocated_dcrit) < particle_count(adapter)) {
        STATE(adapter, size_t, mercurius_N_allocated_dcrit) = 0;
    }
    if (adapter->will_remove) {
        adapter->will_remove(simulation, index);
    }
}

static void lock(collml_rebound_registry *registry) {
    while (__atomic_exchange_n(&registry->lock, 1, __ATOMIC_ACQUIRE)) {
    }
}

static void unlock(collml_rebound_registry *registry) {
    __atomic_store_n(&registry->lock, 0, __ATOMIC_RELEASE);
}

/* Takes the adapter that wraps this integrator out of the registry. */
static collml_rebound *unregister(collml_rebound_registry *registry, const void *state) {
    lock(registry);
    collml_rebound **place = &registry->first;
    while ((*place)->state != state) {
        place = &(*place)->next_in_registry;
    }
    collml_rebound *adapter = *place;
    *place = adapter->next_in_registry;
    unlock(registry);
    adapter->is_wrapped = 0;
    return adapter;
}

void collml_rebound_wrap(collml_rebound *adapter) {
    adapter->integrator = IAS15;
    while (adapter->integrator < UNSUPPORTED && strcmp(SIM(adapter, const char *, integrator_name),
                                                       integrators[adapter->integrator]) != 0) {
        adapter->integrator++;
    }
    if (adapter->integrator == UNSUPPORTED) {
        return;
    }
    /* A hybrid that has stepped without us has left its own gravity behind. */
    if (SIM(adapter, int, gravity) == GRAVITY_CUSTOM &&
        (adapter->integrator != IAS15 || !SIM(adapter, hook *, gravity_custom) ||
         SIM(adapter, size_t, N_targets) == 1)) {
        SIM(adapter, int, gravity) = GRAVITY_BASIC;
    }
    adapter->state = SIM(adapter, void *, integrator_state);
    adapter->step = SIM(adapter, stepper *, integrator_step);
    adapter->will_remove = SIM(adapter, remover *, integrator_will_remove_particle);
    adapter->free_state = SIM(adapter, destructor *, integrator_free);
    SIM(adapter, stepper *, integrator_step) = collml_rebound_step;
    SIM(adapter, remover *, integrator_will_remove_particle) = will_remove;
    SIM(adapter, destructor *, integrator_free) = adapter->at.free_integrator;
    lock(adapter->at.registry);
    adapter->next_in_registry = adapter->at.registry->first;
    adapter->at.registry->first = adapter;
    unlock(adapter->at.registry);
    adapter->is_wrapped = 1;
}

/* ---- A change of integrator ----------------------------------------------------------------
 * It wipes our functions out, and only the old integrator's destructor tells us of it. So we borrow
 * the hooks from then until the first of them is called, which is before the next step. */

static hook on_heartbeat, on_before_step, on_after_step;
static hook *const our_hooks[HOOKS] = {on_heartbeat, on_before_step, on_after_step};

static hook **hook_field(const collml_rebound *adapter, int which) {
    const size_t offsets[HOOKS] = {adapter->at.heartbeat, adapter->at.pre_timestep_modifications,
                                   adapter->at.post_timestep_modifications};
    return (hook **)(adapter->simulation + offsets[which]);
}

static void return_hooks(collml_rebound *adapter) {
    for (int which = 0; which < HOOKS; which++) {
        if (*hook_field(adapter, which) == our_hooks[which]) {
            *hook_field(adapter, which) = adapter->hooks[which];
        }
    }
}

void collml_rebound_free_integrator(collml_rebound_registry *registry, void *state) {
    collml_rebound *adapter = unregister(registry, state);
    adapter->free_state(state);
    for (int which = 0; which < HOOKS; which++) {
        adapter->hooks[which] = *hook_field(adapter, which);
        *hook_field(adapter, which) = our_hooks[which];
    }
    adapter->unwrapped_time = SIM(adapter, double, t);
    adapter->unwrapped_steps = SIM(adapter, uint64_t, steps_done);
    adapter->last_step = 0;
    SIM(adapter, size_t, N_targets) = SIZE_MAX;
}

static void rejoin(collml_rebound *adapter) {
    if (!adapter->is_wrapped) {
        collml_rebound_wrap(adapter);
        if (adapter->is_wrapped) {
            return_hooks(adapter);
        }
    }
}

static void on_hook(void *simulation, int which) {
    collml_rebound *adapter = collml_rebound_of(simulation);
    const int has_stepped =
        SIM(adapter, double, t) != adapter->unwrapped_time &&
        (which == AFTER_STEP || SIM(adapter, uint64_t, steps_done) != adapter->unwrapped_steps);
    rejoin(adapter);
    if (!adapter->is_wrapped) {
        collml_rebound_check_host(adapter);
        collml_rebound_stop(adapter);
    } else if (has_stepped) {
        collml_rebound_stop_unwatched(adapter);
    }
    if (adapter->hooks[which]) {
        adapter->hooks[which](simulation);
    }
}

static void on_heartbeat(void *simulation) {
    on_hook(simulation, HEARTBEAT);
}

static void on_before_step(void *simulation) {
    on_hook(simulation, BEFORE_STEP);
}

static void on_after_step(void *simulation) {
    on_hook(simulation, AFTER_STEP);
}

void collml_rebound_unwrap(collml_rebound *adapter) {
    if (adapter->is_wrapped) {
        unregister(adapter->at.registry, adapter->state);
        SIM(adapter, stepper *, integrator_step) = adapter->step;
        SIM(adapter, remover *, integrator_will_remove_particle) = adapter->will_remove;
        SIM(adapter, destructor *, integrator_free) = adapter->free_state;
    }
    return_hooks(adapter);
}
