/* The REBOUND adapter. It wraps the integrator's step, ends a step early where two bodies touch,
 * and hands them to the run layer between steps, when all particles are at one time in one frame.
 */
#ifndef COLLML_HOSTS_REBOUND_ADAPTER_H
#define COLLML_HOSTS_REBOUND_ADAPTER_H

#include "collml/rebound.h"
#include "run/run.h"
#include "run/search.h"

/* REBOUND's particle as it lies in memory, which collml_rebound_create checks. */
typedef struct particle {
    double pos[3], vel[3], acceleration[3], m, r;
    const char *name;
    void *extras, *simulation;
} particle;

/* Values of REBOUND's enums. */
enum {
    SEARCH_NONE = 0,
    SEARCH_DIRECT = 1,
    GRAVITY_NONE = 0,
    GRAVITY_BASIC = 1,
    GRAVITY_COMPENSATED = 2,
    GRAVITY_CUSTOM = 7,
    BOUNDARY_OPEN = 1,
    STATUS_ERROR = 1
};

enum integrator {
    IAS15,
    MERCURIUS,
    TRACE,
    UNSUPPORTED
};

enum hook {
    HEARTBEAT,
    BEFORE_STEP,
    AFTER_STEP,
    HOOKS
};

typedef void hook(void *simulation);
typedef void stepper(void *simulation, void *state);
typedef void remover(void *simulation, size_t index);
typedef void destructor(void *state);

/* What we last knew of the particle with the same index. An unnamed massless one has no member. */
typedef struct slot {
    const char *name;
    collml_member *member;
} slot;

struct collml_rebound {
    collml_rebound_layout at;
    char *simulation; /* NULL once detached */
    collml_run *run;
    collml_rebound *next_in_registry;

    /* The integrator's own functions, while ours stand in for them. */
    int is_wrapped;
    enum integrator integrator;
    void *state;
    stepper *step;
    remover *will_remove;
    destructor *free_state;

    /* The user's hooks, while ours wait for the first step of a new integrator. */
    hook *hooks[HOOKS];
    double unwrapped_time;
    uint64_t unwrapped_steps;

    double G; /* these two as they were at the start */
    uint32_t python_units[3];
    double last_step;

    slot *slots;
    size_t slot_count, slot_capacity;
    int is_settled;   /* whether the run has been started since bodies or options last changed */
    int is_colliding; /* whether we are the ones who remove particles */

    collml_text state_text; /* its data belong to the simulation's list of names */
    collml_text retired;    /* pointers to names that have left that list */
    collml_text departed;   /* members that the user has removed since the last step */
    collml_text backup;     /* the particles before a divided step */
    collml_search search;

    void (*listen)(void *data, const char *event);
    void *listener;
    void (*borrowed_predict)(void);
};

/* A field of the simulation, and one of its integrator's state. */
#define SIM(adapter, type, field) (*(type *)((adapter)->simulation + (adapter)->at.field))
#define STATE(adapter, type, field) (*(type *)((char *)(adapter)->state + (adapter)->at.field))

static inline size_t particle_count(const collml_rebound *adapter) {
    return SIM(adapter, size_t, N);
}

static inline particle *particles_of(const collml_rebound *adapter) {
    return SIM(adapter, particle *, particles);
}

static inline size_t active_count(const collml_rebound *adapter) {
    const size_t active = SIM(adapter, size_t, N_active);
    return active < particle_count(adapter) ? active : particle_count(adapter);
}

/* ---- attach.c ---- */

int collml_rebound_check_host(collml_rebound *adapter);
void collml_rebound_idle_search(collml_rebound *adapter);

/* Ends the integration with the run's error. */
void collml_rebound_stop(collml_rebound *adapter);
void collml_rebound_stop_unwatched(collml_rebound *adapter);

/* ---- wrap.c ---- */

/* Leaves `is_wrapped` 0 for an integrator that we cannot serve. */
void collml_rebound_wrap(collml_rebound *adapter);
void collml_rebound_unwrap(collml_rebound *adapter);

/* ---- step.c ---- */

stepper collml_rebound_step;

/* ---- impacts.c ---- */

/* Resolves the collision of two particles that overlap. */
int collml_rebound_collide(collml_rebound *adapter, size_t first, size_t second);

/* ---- identity.c: which particle is which body ---- */

/* Matches particles with the run's bodies, and puts each where its particle is. */
int collml_rebound_match(collml_rebound *adapter, int just_loaded);

/* The body of one particle, which joins the run if it is new. NULL after an error. A tracer's
 * joining rewrites the state, so `with_tracers` lets the others join at once. */
collml_member *collml_rebound_member(collml_rebound *adapter, size_t index, int with_tracers);

int collml_rebound_is_matched(const collml_rebound *adapter);
int collml_rebound_put_all(collml_rebound *adapter);
int collml_rebound_reserve_slots(collml_rebound *adapter, size_t count);
void collml_rebound_drop_slot(collml_rebound *adapter, size_t index);

/* Books a particle that the user or a boundary is about to remove. */
int collml_rebound_depart(collml_rebound *adapter, size_t index);
int collml_rebound_lose(collml_rebound *adapter, collml_member *member, int fate);
void collml_rebound_forget_departed(collml_rebound *adapter);

/* ---- names.c: the simulation's list of names, which also holds our state ---- */

/* The adapter of a simulation that has one. */
collml_rebound *collml_rebound_of(void *simulation);

/* That function must find the list before it has a layout. Attaching checks this. */
enum {
    NAME_LIST_OFFSET = 160
};

/* The state that the simulation was saved with, or NULL. */
const char *collml_rebound_saved_state(const collml_rebound *adapter);

/* Whether the list gained this name with or after the last saved state. */
int collml_rebound_name_is_recent(const collml_rebound *adapter, const char *name);

/* Puts our two entries at the head of the list. */
int collml_rebound_anchor(collml_rebound *adapter);

/* Gives particle `index` the name of its slot's member. */
int collml_rebound_label(collml_rebound *adapter, size_t index);

/* Writes the state, with the bodies in the particles' order, and retires unused names. `leaving` is
 * the index of a particle that is about to go, or NOBODY. */
int collml_rebound_save(collml_rebound *adapter, size_t leaving);
#define NOBODY SIZE_MAX

/* The run's on_change. */
void collml_rebound_changed(void *data, collml_member *member);

/* Gives the retired names back to the simulation, or frees them if it is gone. */
void collml_rebound_return_names(collml_rebound *adapter, int simulation_lives);

#endif
