/* Which particle is which of the run's bodies.
 *
 * Every particle with a mass gets a name, and is known by it. Users may copy, rename and reorder
 * particles, and REBOUND can give a loaded particle another's name, so where a name is missing,
 * shared or unknown, the order of the particles decides. That order always survives a save.
 */
#include "hosts/rebound/adapter.h"

#include <stdlib.h>

/* A member's mark: how many particles bear its name, until one of them is found to be it. */
#define TAKEN SIZE_MAX

static int is_tracked(const particle *p) {
    return p->name || p->m != 0;
}

static int looks_like(const particle *p, const collml_member *member) {
    return p->m == member->body[COLLML_BODY_MASS] && p->r == member->body[COLLML_BODY_RADIUS];
}

int collml_rebound_reserve_slots(collml_rebound *adapter, size_t count) {
    if (count > adapter->slot_capacity) {
        slot *slots = realloc(adapter->slots, 2 * count * sizeof *slots);
        if (!slots) {
            return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
        }
        adapter->slots = slots;
        adapter->slot_capacity = 2 * count;
    }
    return COLLML_OK;
}

void collml_rebound_drop_slot(collml_rebound *adapter, size_t index) {
    adapter->slot_count--;
    memmove(&adapter->slots[index], &adapter->slots[index + 1],
            (adapter->slot_count - index) * sizeof(slot));
}

static int put_particle(collml_rebound *adapter, size_t index) {
    const particle *p = &particles_of(adapter)[index];
    const double body[COLLML_BODY_CORE] = {p->m,      p->r,      p->pos[0], p->pos[1],
                                           p->pos[2], p->vel[0], p->vel[1], p->vel[2]};
    const int test_role =
        SIM(adapter, int, testparticle_type) ? COLLML_ROLE_PASSIVE : COLLML_ROLE_TRACER;
    return collml_member_put(adapter->run, adapter->slots[index].member, SIM(adapter, double, t),
                             index < active_count(adapter) ? COLLML_ROLE_ACTIVE : test_role, body);
}

int collml_rebound_put_all(collml_rebound *adapter) {
    int status = COLLML_OK;
    for (size_t i = 0; status == COLLML_OK && i < adapter->slot_count; i++) {
        status = adapter->slots[i].member ? put_particle(adapter, i) : COLLML_OK;
    }
    return status;
}

/* ---- Newcomers ----------------------------------------------------------------------------- */

static const collml_member *departed_named(const collml_rebound *adapter, const char *name) {
    const collml_member *departed = (const collml_member *)(const void *)adapter->departed.data;
    for (size_t i = adapter->departed.size / sizeof *departed; name && i-- > 0;) {
        if (strcmp(departed[i].name, name) == 0) {
            return &departed[i];
        }
    }
    return NULL;
}

/* A copy of a particle, or one that is put back, is made of what the original was. */
static int adopt(collml_rebound *adapter, size_t index) {
    collml_run *run = adapter->run;
    const char *name = particles_of(adapter)[index].name;
    const collml_member *namesake = collml_member_find(run, name);
    const collml_member *original = namesake ? namesake : departed_named(adapter, name);
    collml_member *member = collml_member_add(run, namesake ? NULL : name);
    if (!member) {
        return COLLML_NO_MEMORY;
    }
    if (original) {
        memcpy(member->body, original->body, sizeof member->body);
        member->described = ~(~0U << COLLML_MATERIALS);
    }
    adapter->slots[index] = (slot){name, member};
    adapter->is_settled = 0;
    return name && !namesake ? COLLML_OK : collml_rebound_label(adapter, index);
}

/* ---- Matching all particles ---------------------------------------------------------------- */

/* Whether the loaded particles are those that were saved, whatever REBOUND has made of their names:
 * as many, none with a name from the user since, and not reordered. */
static int are_as_saved(const collml_rebound *adapter) {
    const collml_run *run = adapter->run;
    size_t count = 0;
    int names_agree = 1;
    for (size_t i = 0; i < particle_count(adapter); i++) {
        const particle *p = &particles_of(adapter)[i];
        const collml_member *namesake = collml_member_find(run, p->name);
        if (!is_tracked(p)) {
            continue;
        }
        if (!p->name || (!namesake && collml_rebound_name_is_recent(adapter, p->name))) {
            return 0;
        }
        names_agree &= namesake && namesake->mark == 1 && looks_like(p, namesake);
        count++;
    }
    return count == run->count && !(names_agree && SIM(adapter, unsigned, did_modify_particles));
}

/* Among the members from `next` up to one that has its own particle, the one that `p` is. */
static collml_member *member_in_gap(const collml_run *run, size_t next, const particle *p) {
    const collml_member *namesake = collml_member_find(run, p->name);
    size_t end = next;
    for (; end < run->count && run->members[end]->mark != TAKEN; end++) {
        if (looks_like(p, run->members[end])) {
            return run->members[end];
        }
    }
    return end > next && namesake && !looks_like(p, namesake) ? run->members[next] : NULL;
}

static void pair_up(collml_rebound *adapter, int just_loaded) {
    collml_run *run = adapter->run;
    const particle *particles = particles_of(adapter);
    slot *slots = adapter->slots;
    for (size_t k = 0; k < run->count; k++) {
        run->members[k]->mark = 0;
    }
    for (size_t i = 0; i < adapter->slot_count; i++) {
        slots[i] = (slot){particles[i].name, collml_member_find(run, particles[i].name)};
        if (slots[i].member) {
            slots[i].member->mark++;
        }
    }
    const int in_order = just_loaded && are_as_saved(adapter);
    size_t next = 0;
    for (size_t i = 0; i < adapter->slot_count; i++) {
        if (in_order) {
            slots[i].member = is_tracked(&particles[i]) ? run->members[next++] : NULL;
        } else if (slots[i].member && slots[i].member->mark != 1) {
            slots[i].member = NULL;
        }
        if (slots[i].member) {
            slots[i].member->mark = TAKEN;
        }
    }
    next = 0;
    for (size_t i = 0; i < adapter->slot_count; i++) {
        if (!slots[i].member && is_tracked(&particles[i])) {
            slots[i].member = member_in_gap(run, next, &particles[i]);
        }
        for (size_t k = 0; slots[i].member && k < run->count; k++) {
            if (run->members[(next + k) % run->count] == slots[i].member) {
                next = (next + k) % run->count + 1;
                slots[i].member->mark = TAKEN;
                break;
            }
        }
    }
}

/* The user's new name for a particle is kept. Any other wrong name is put right. */
static int agree_on_name(collml_rebound *adapter, size_t index, int just_loaded) {
    const slot *known = &adapter->slots[index];
    if (known->name && strcmp(known->name, known->member->name) == 0) {
        return COLLML_OK;
    }
    const int renamed = known->name && !collml_member_find(adapter->run, known->name) &&
                        (!just_loaded || collml_rebound_name_is_recent(adapter, known->name));
    return renamed ? collml_member_rename(adapter->run, known->member, known->name)
                   : collml_rebound_label(adapter, index);
}

static int rematch(collml_rebound *adapter, int just_loaded) {
    collml_run *run = adapter->run;
    int status = collml_rebound_reserve_slots(adapter, particle_count(adapter));
    if (status < 0) {
        return status;
    }
    adapter->slot_count = particle_count(adapter);
    pair_up(adapter, just_loaded);
    for (size_t i = 0; status == COLLML_OK && i < adapter->slot_count; i++) {
        status = adapter->slots[i].member ? agree_on_name(adapter, i, just_loaded) : COLLML_OK;
    }
    for (size_t k = run->count; status == COLLML_OK && k-- > 0;) {
        if (run->members[k]->mark != TAKEN) {
            status = collml_rebound_lose(adapter, run->members[k], COLLML_FATE_REMOVED);
        }
    }
    /* Users' names first, so that none of them is given to another particle. */
    for (int named = 1; named >= 0; named--) {
        for (size_t i = 0; status == COLLML_OK && i < adapter->slot_count; i++) {
            const particle *p = &particles_of(adapter)[i];
            if (!adapter->slots[i].member && is_tracked(p) && (p->name != NULL) == named) {
                status = adopt(adapter, i);
            }
        }
    }
    adapter->slot_count = status < 0 ? 0 : adapter->slot_count;
    return status;
}

int collml_rebound_is_matched(const collml_rebound *adapter) {
    const particle *particles = particles_of(adapter);
    int same = adapter->slot_count == particle_count(adapter);
    for (size_t i = 0; same && i < adapter->slot_count; i++) {
        same = particles[i].name ? particles[i].name == adapter->slots[i].name
                                 : particles[i].m == 0 && !adapter->slots[i].name;
    }
    return same;
}

int collml_rebound_match(collml_rebound *adapter, int just_loaded) {
    const int changed = just_loaded || !collml_rebound_is_matched(adapter);
    int status = changed ? rematch(adapter, just_loaded) : COLLML_OK;
    status = status < 0 ? status : collml_rebound_put_all(adapter);
    return status == COLLML_OK && changed && !just_loaded ? collml_rebound_save(adapter, NOBODY)
                                                          : status;
}

/* ---- One particle -------------------------------------------------------------------------- */

static int adopt_and_store(collml_rebound *adapter, size_t index) {
    int status = adopt(adapter, index);
    if (adapter->slots[index].member) {
        status = status < 0 ? status : put_particle(adapter, index);
        collml_rebound_changed(adapter, adapter->slots[index].member);
    }
    return status;
}

collml_member *collml_rebound_member(collml_rebound *adapter, size_t index, int with_tracers) {
    const particle *particles = particles_of(adapter);
    const size_t known = adapter->slot_count;
    const size_t checked = index < known ? index : known - 1;
    const int is_in_step = known > 0 && known <= particle_count(adapter) &&
                           particles[checked].name == adapter->slots[checked].name;
    int status = is_in_step ? collml_rebound_reserve_slots(adapter, index + 1)
                            : collml_rebound_match(adapter, 0);
    for (size_t i = adapter->slot_count; status == COLLML_OK && i <= index; i++) {
        adapter->slots[adapter->slot_count++] = (slot){NULL, NULL};
        status = is_tracked(&particles[i]) || i == index ? adopt_and_store(adapter, i) : COLLML_OK;
    }
    if (status == COLLML_OK && !adapter->slots[index].member) {
        const size_t end = with_tracers ? adapter->slot_count : index + 1;
        for (size_t i = with_tracers ? 0 : index; status == COLLML_OK && i < end; i++) {
            status = adapter->slots[i].member ? COLLML_OK : adopt_and_store(adapter, i);
        }
        status = status < 0 ? status : collml_rebound_save(adapter, NOBODY); /* for the order */
    }
    status = status < 0 ? status : put_particle(adapter, index);
    return status < 0 ? NULL : adapter->slots[index].member;
}

/* ---- Departures ---------------------------------------------------------------------------- */

int collml_rebound_lose(collml_rebound *adapter, collml_member *member, int fate) {
    collml_member departed = *member;
    departed.name = collml_copy_string(member->name);
    const int status = departed.name ? collml_run_remove(adapter->run, SIM(adapter, double, t),
                                                         departed.name, fate)
                                     : collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    if (status == COLLML_OK) {
        collml_text_add(&adapter->departed, (const char *)&departed, sizeof departed);
    }
    if (status < 0 || adapter->departed.failed) {
        free(departed.name);
    }
    return status;
}

static int fate_of(const collml_rebound *adapter, const collml_member *member) {
    const collml_member *star = collml_central_member(adapter->run);
    const double limit = SIM(adapter, double, exit_max_distance);
    const vec3 pos = from(&member->body[COLLML_BODY_POS]);
    const double half_box = SIM(adapter, int, boundary) == BOUNDARY_OPEN
                                ? SIM(adapter, double, root_size) / 2
                                : HUGE_VAL;
    int is_out = (limit > 0 && length(pos) > limit) || length(pos) > half_box;
    if (star && star != member) {
        const vec3 vel =
            minus(from(&member->body[COLLML_BODY_VEL]), from(&star->body[COLLML_BODY_VEL]));
        is_out |= squared(vel) * length(minus(pos, from(&star->body[COLLML_BODY_POS]))) >
                  2 * adapter->G * star->body[COLLML_BODY_MASS];
    }
    return is_out ? COLLML_FATE_EJECTED : COLLML_FATE_REMOVED;
}

int collml_rebound_depart(collml_rebound *adapter, size_t index) {
    int status = collml_rebound_match(adapter, 0);
    collml_member *member = status == COLLML_OK ? adapter->slots[index].member : NULL;
    status = member ? collml_rebound_lose(adapter, member, fate_of(adapter, member)) : status;
    if (status == COLLML_OK) {
        collml_rebound_drop_slot(adapter, index);
    }
    return status == COLLML_OK && member ? collml_rebound_save(adapter, index) : status;
}

void collml_rebound_forget_departed(collml_rebound *adapter) {
    const collml_member *departed = (const collml_member *)(void *)adapter->departed.data;
    for (size_t i = 0; i < adapter->departed.size / sizeof *departed; i++) {
        free(departed[i].name);
    }
    adapter->departed.size = 0;
}
