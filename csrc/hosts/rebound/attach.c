/* Joining a simulation, refusing what cannot work in it, and leaving it. */
#include "hosts/borrowed_model.h"
#include "hosts/rebound/adapter.h"

#include <stdio.h>
#include <stdlib.h>

/* REBOUND's collision, which its callback takes by value. */
typedef struct listed_pair {
    size_t first, second;
    double shift[6];
    size_t cell;
} listed_pair;

typedef int resolver(void *simulation, listed_pair pair);

void collml_rebound_stop(collml_rebound *adapter) {
    char message[250]; /* REBOUND keeps 256 bytes, which its Python side reads as ASCII */
    snprintf(message, sizeof message, "collml stopped the run at t = %.9g: %.199s",
             SIM(adapter, double, t), adapter->run->error);
    for (char *c = message; *c; c++) {
        *c = (char)(*c >= ' ' && *c <= '~' ? *c : '?');
    }
    if (SIM(adapter, int, status) != STATUS_ERROR) {
        ((void (*)(void *, const char *))adapter->at.error)(adapter->simulation, message);
    }
    SIM(adapter, int, status) = STATUS_ERROR;
}

void collml_rebound_stop_unwatched(collml_rebound *adapter) {
    collml_run_fail(adapter->run, COLLML_BAD_RUN,
                    "a step went unwatched, since the integrator and the hooks were all replaced; "
                    "attach after setting them");
    collml_rebound_stop(adapter);
}

/* REBOUND's search finds a pair only in a step that we have missed. */
static int on_overlap(void *simulation, listed_pair pair) {
    (void)pair;
    collml_rebound_stop_unwatched(collml_rebound_of(simulation));
    return 0;
}

/* The search stays on with nothing to search, so that a snapshot which is run without collml halts
 * at its first collision. */
void collml_rebound_idle_search(collml_rebound *adapter) {
    SIM(adapter, int, collision) = SEARCH_DIRECT;
    SIM(adapter, size_t, N_targets) = 0;
}

static int refuse(collml_rebound *adapter, const char *cause) {
    return collml_run_fail(adapter->run, COLLML_BAD_RUN, "%s", cause);
}

int collml_rebound_check_host(collml_rebound *adapter) {
    const int *ghosts = &SIM(adapter, int, N_ghost);
    const uint32_t *units = &SIM(adapter, uint32_t, python_units);
    if (!adapter->is_wrapped) {
        return collml_run_fail(adapter->run, COLLML_BAD_RUN,
                               "%s steps over collisions; use ias15, mercurius or trace",
                               SIM(adapter, const char *, integrator_name));
    }
    if (SIM(adapter, double, G) != adapter->G ||
        (adapter->python_units[0] &&
         memcmp(units, adapter->python_units, 3 * sizeof *units) != 0)) {
        return refuse(adapter, "G or the units have changed; convert them before attaching");
    }
    if (SIM(adapter, size_t, N_var) || ghosts[0] || ghosts[1] || ghosts[2] ||
        SIM(adapter, int, boundary) > BOUNDARY_OPEN) {
        return refuse(adapter, "variational particles, ghost boxes and periodic boundaries are not "
                               "supported");
    }
    if (SIM(adapter, resolver *, collision_resolve) != on_overlap ||
        SIM(adapter, int, collision) == SEARCH_NONE) {
        return refuse(adapter, "collision or collision_resolve was changed; detach collml first");
    }
    return COLLML_OK;
}

int collml_rebound_check(collml_rebound *adapter) {
    const int status =
        collml_rebound_run(adapter) ? collml_rebound_check_host(adapter) : COLLML_BAD_RUN;
    return status < 0 ? status : collml_check_choices(adapter->run);
}

/* ---- The handle ---------------------------------------------------------------------------- */

static int check_version(collml_rebound *adapter) {
    const collml_rebound_layout *at = &adapter->at;
    if (strncmp(at->version, "5.", 2) != 0 || strcmp(at->version, "5.0.0") == 0 ||
        at->particle_size != sizeof(particle) || at->particle_m != offsetof(particle, m) ||
        at->particle_name != offsetof(particle, name) || at->name_list != NAME_LIST_OFFSET) {
        return collml_run_fail(adapter->run, COLLML_BAD_RUN,
                               "collml needs REBOUND 5, from 5.0.1 on; this is REBOUND %.20s",
                               at->version);
    }
    return COLLML_OK;
}

static int restore(collml_rebound *adapter, double earth_mass) {
    collml_run *run = adapter->run;
    const char *saved = collml_rebound_saved_state(adapter);
    if (saved && saved[strlen(COLLML_STATE_MARK)] == '{') {
        return refuse(adapter, "collml 0.1.0 saved this simulation; attach to it once from Python");
    }
    if (!saved && earth_mass == 0) {
        return collml_run_fail(run, COLLML_BAD_UNITS, "the units are unknown");
    }
    run->books.earth_mass = earth_mass;
    const int status = saved ? collml_run_restore(run, saved) : COLLML_OK;
    run->books.G = adapter->G;
    return status;
}

static int join(collml_rebound *adapter, double earth_mass) {
    int status = check_version(adapter);
    if (status < 0) {
        return status;
    }
    if (SIM(adapter, resolver *, collision_resolve) == on_overlap) {
        collml_rebound_detach(collml_rebound_of(adapter->simulation));
    }
    memcpy(adapter->python_units, &SIM(adapter, uint32_t, python_units),
           sizeof adapter->python_units);
    adapter->last_step = SIM(adapter, double, dt_last_done);
    status = restore(adapter, earth_mass);
    if (status == COLLML_OK) {
        collml_rebound_wrap(adapter);
        status = adapter->is_wrapped ? COLLML_OK : collml_rebound_check_host(adapter);
    }
    status = status < 0 ? status : collml_rebound_match(adapter, 1);
    status = status < 0 ? status : collml_rebound_anchor(adapter);
    status = status < 0 ? status : collml_rebound_save(adapter, NOBODY);
    if (status == COLLML_OK) {
        SIM(adapter, resolver *, collision_resolve) = on_overlap;
        collml_rebound_idle_search(adapter);
        adapter->run->on_change = collml_rebound_changed;
        adapter->run->adapter = adapter;
    }
    return status;
}

int collml_rebound_create(const collml_rebound_layout *layout, void *simulation, double earth_mass,
                          double au, collml_rebound **attached) {
    if (!layout || !simulation || !attached) {
        return COLLML_NULL_POINTER;
    }
    collml_rebound *adapter = *attached = calloc(1, sizeof *adapter);
    if (!adapter || collml_run_create("rebound", 1, 1, 0, &adapter->run) < 0) {
        collml_rebound_free(attached);
        return COLLML_NO_MEMORY;
    }
    adapter->at = *layout;
    adapter->simulation = simulation;
    adapter->G = adapter->run->books.G = SIM(adapter, double, G);
    adapter->run->books.au = au;
    const int status = within(adapter->G, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) &&
                               within(earth_mass, 0, LARGEST_MAGNITUDE) &&
                               within(au, 0, LARGEST_MAGNITUDE)
                           ? join(adapter, earth_mass)
                           : collml_run_refuse(adapter->run, COLLML_BAD_UNITS);
    if (status < 0) {
        collml_rebound_detach(adapter);
    }
    return status;
}

void collml_rebound_detach(collml_rebound *adapter) {
    if (!adapter || !adapter->simulation) {
        return;
    }
    collml_rebound_unwrap(adapter);
    if (adapter->run->on_change) {
        SIM(adapter, size_t, N_targets) = SIZE_MAX;
        if (SIM(adapter, resolver *, collision_resolve) == on_overlap) {
            SIM(adapter, resolver *, collision_resolve) = NULL;
        }
    }
    collml_rebound_return_names(adapter, 1);
    adapter->run->on_change = NULL;
    adapter->simulation = NULL;
}

void collml_rebound_free(collml_rebound **attached) {
    collml_rebound *adapter = attached ? *attached : NULL;
    if (!adapter) {
        return;
    }
    if (adapter->is_wrapped) { /* which it is not if the simulation has been freed */
        collml_rebound_detach(adapter);
    }
    collml_rebound_return_names(adapter, 0);
    collml_rebound_forget_departed(adapter);
    collml_search_free(&adapter->search);
    collml_run_free(&adapter->run);
    free(adapter->slots);
    free(adapter->retired.data);
    free(adapter->departed.data);
    free(adapter->backup.data);
    free(adapter);
    *attached = NULL;
}

static int is_attached(collml_rebound *adapter) {
    if (adapter && !adapter->simulation) {
        refuse(adapter, "this handle has been detached, or another has replaced it");
    }
    return adapter && adapter->simulation;
}

collml_run *collml_rebound_run(collml_rebound *adapter) {
    return is_attached(adapter) && collml_rebound_match(adapter, 0) == COLLML_OK ? adapter->run
                                                                                 : NULL;
}

const char *collml_rebound_name(collml_rebound *adapter, size_t index) {
    if (!is_attached(adapter)) {
        return NULL;
    }
    if (index >= particle_count(adapter)) {
        collml_run_fail(adapter->run, COLLML_BAD_NAME, "there is no particle %zu", index);
        return NULL;
    }
    const collml_member *member = collml_rebound_member(adapter, index, 1);
    return member ? member->name : NULL;
}

const char *collml_rebound_error(const collml_rebound *adapter) {
    return adapter ? adapter->run->error : collml_status_message(COLLML_NO_MEMORY);
}

void collml_rebound_listen(collml_rebound *adapter, void (*listen)(void *data, const char *event),
                           void *data) {
    if (adapter) {
        adapter->listen = listen;
        adapter->listener = data;
    }
}

void collml_rebound_carry_over(collml_rebound *adapter, int collisions, int extrapolated,
                               double dust, double iron_dust) {
    collml_books *books = &adapter->run->books;
    books->collisions = collisions;
    books->extrapolated = extrapolated;
    const int accounts[] = {COLLML_ACCOUNT_ADDED, COLLML_ACCOUNT_DUST};
    for (int k = 0; k < 2; k++) {
        books->ledger[accounts[k]][COLLML_ENTRY_MASS] += dust;
        books->ledger[accounts[k]][COLLML_ENTRY_IRON] += iron_dust;
    }
    collml_run_changed(adapter->run, NULL);
}

void collml_rebound_borrow_model(collml_rebound *adapter, void (*predict_committed)(void),
                                 const char *fingerprint) {
    adapter->borrowed_predict = predict_committed;
    adapter->run->foreign_model = (collml_model_entry){.evaluate = collml_evaluate_borrowed,
                                                       .parameters = &adapter->borrowed_predict,
                                                       .fingerprint = fingerprint};
}
