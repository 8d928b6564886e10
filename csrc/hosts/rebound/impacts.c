/* Hands two touching particles to the run, and puts its products into the simulation. */
#include "hosts/rebound/adapter.h"

#include <limits.h>

static void become(collml_rebound *adapter, size_t index, collml_member *member) {
    particle *p = &particles_of(adapter)[index];
    p->m = member->body[COLLML_BODY_MASS];
    p->r = member->body[COLLML_BODY_RADIUS];
    memcpy(p->pos, &member->body[COLLML_BODY_POS], sizeof p->pos);
    memcpy(p->vel, &member->body[COLLML_BODY_VEL], sizeof p->vel);
    adapter->slots[index].member = member;
}

/* REBOUND's active particles come first. */
static void activate(collml_rebound *adapter, size_t index) {
    const size_t first_test = SIM(adapter, size_t, N_active)++;
    particle *particles = particles_of(adapter);
    const particle moved = particles[index];
    const slot its = adapter->slots[index];
    memmove(&particles[first_test + 1], &particles[first_test],
            (index - first_test) * sizeof moved);
    memmove(&adapter->slots[first_test + 1], &adapter->slots[first_test],
            (index - first_test) * sizeof its);
    particles[first_test] = moved;
    adapter->slots[first_test] = its;
}

/* REBOUND refuses a particle outside its box, so a fragment enters at the origin and then moves. */
static int add_fragment(collml_rebound *adapter, collml_member *member) {
    ((void (*)(void *, particle))adapter->at.add)(adapter->simulation, (particle){.m = 0});
    const size_t index = adapter->slot_count++;
    become(adapter, index, member);
    return collml_rebound_label(adapter, index);
}

static int apply(collml_rebound *adapter, const size_t *pair, int count) {
    collml_member *const *products = adapter->run->products;
    int placed = 0;
    for (int k = 0; k < 2; k++) {
        adapter->slots[pair[k]].member = NULL;
        for (int i = 0; i < count && i < 2; i++) {
            if (strcmp(products[i]->name, adapter->slots[pair[k]].name) == 0) {
                become(adapter, pair[k], products[i]);
                placed++;
            }
        }
    }
    int status = COLLML_OK;
    for (int i = placed; i < count; i++) {
        status = worse_status(status, add_fragment(adapter, products[i]));
    }
    adapter->is_colliding = 1;
    for (int k = 1; k >= 0; k--) { /* the higher index first */
        if (!adapter->slots[pair[k]].member) {
            ((int (*)(void *, size_t))adapter->at.remove_particle)(adapter->simulation, pair[k]);
            collml_rebound_drop_slot(adapter, pair[k]);
        }
    }
    adapter->is_colliding = 0;
    for (size_t i = active_count(adapter); i < adapter->slot_count; i++) {
        if (adapter->slots[i].member && adapter->slots[i].member->role == COLLML_ROLE_ACTIVE) {
            activate(adapter, i);
        }
    }
    return status;
}

/* What the integrator remembers of the last step no longer fits the particles. */
static void refresh_integrator(collml_rebound *adapter) {
    SIM(adapter, unsigned, did_modify_particles) = 1;
    if (adapter->integrator == IAS15) {
        STATE(adapter, size_t, ias15_N_allocated) = 0;
    }
}

int collml_rebound_collide(collml_rebound *adapter, size_t first, size_t second) {
    collml_run *run = adapter->run;
    const size_t pair[] = {first, second};
    if (!collml_rebound_member(adapter, first, 0) || !collml_rebound_member(adapter, second, 0)) {
        return COLLML_BAD_RUN;
    }
    const int has_test_particles = SIM(adapter, size_t, N_active) <= particle_count(adapter);
    /* These two follow the simulation, so they need no place in the state. */
    run->options.value[COLLML_OPTION_BACKWARD] = SIM(adapter, double, dt) < 0;
    run->options.value[COLLML_OPTION_PASSIVE_FRAGMENTS] =
        has_test_particles && SIM(adapter, int, testparticle_type);
    int count = 0;
    int status = collml_rebound_put_all(adapter);
    if (status == COLLML_OK) {
        status = collml_rebound_reserve_slots(adapter, adapter->slot_count + COLLML_MOST_PRODUCTS);
    }
    if (status == COLLML_OK) {
        status = collml_run_collide(run, SIM(adapter, double, t), adapter->slots[first].name,
                                    adapter->slots[second].name, INT_MAX, 1, &count);
    }
    if (status == COLLML_NO_COLLISION) {
        return collml_run_fail(run, COLLML_BAD_RUN,
                               "'%.60s' and '%.60s' overlap, but do not collide",
                               adapter->slots[first].name, adapter->slots[second].name);
    }
    if (status < 0) {
        return status;
    }
    status = apply(adapter, pair, count);
    SIM(adapter, double, energy_offset) +=
        run->books.ledger[COLLML_ACCOUNT_LAST][COLLML_ENTRY_ENERGY];
    refresh_integrator(adapter);
    status = worse_status(status, collml_rebound_save(adapter, NOBODY));
    if (adapter->listen) {
        adapter->listen(adapter->listener, collml_run_event(run));
    }
    return status;
}
