/* REBOUND saves no data of a plug-in's, but it does save its list of names. So the list's first two
 * entries are ours: an anchor, behind whose end lies the adapter's address, and the run's state.
 * A later snapshot of an archive comes with the first snapshot's list in front of its own. */
#include "hosts/rebound/adapter.h"

#include <stdlib.h>

static const char anchor[] = "\001collml";

enum {
    ANCHOR,
    STATE_ENTRY,
    OUR_ENTRIES
};

#define LIST(adapter) SIM(adapter, char **, name_list)
#define LISTED(adapter) SIM(adapter, size_t, N_name_list)

collml_rebound *collml_rebound_of(void *simulation) {
    char *const *list = *(char ***)((char *)simulation + NAME_LIST_OFFSET);
    collml_rebound *adapter = NULL;
    memcpy(&adapter, list[ANCHOR] + sizeof anchor, sizeof(collml_rebound *));
    return adapter;
}

/* The number of entries up to and including the last state. */
static size_t end_of_states(const collml_rebound *adapter) {
    size_t end = LISTED(adapter);
    while (end > 0 &&
           strncmp(LIST(adapter)[end - 1], COLLML_STATE_MARK, strlen(COLLML_STATE_MARK)) != 0) {
        end--;
    }
    return end;
}

const char *collml_rebound_saved_state(const collml_rebound *adapter) {
    const size_t end = end_of_states(adapter);
    return end > 0 ? LIST(adapter)[end - 1] : NULL;
}

int collml_rebound_name_is_recent(const collml_rebound *adapter, const char *name) {
    for (size_t i = end_of_states(adapter); i < LISTED(adapter); i++) {
        if (LIST(adapter)[i] == name) {
            return 1;
        }
    }
    return 0;
}

static int make_room(collml_rebound *adapter, size_t extra) {
    char **list = realloc(LIST(adapter), (LISTED(adapter) + extra) * sizeof(char *));
    LIST(adapter) = list ? list : LIST(adapter);
    return list != NULL;
}

int collml_rebound_anchor(collml_rebound *adapter) {
    char *entry = malloc(sizeof anchor + sizeof(collml_rebound *));
    collml_state_write(adapter->run, &adapter->state_text);
    if (!entry || adapter->state_text.failed || !make_room(adapter, OUR_ENTRIES)) {
        free(entry);
        free(adapter->state_text.data);
        return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    }
    memcpy(entry, anchor, sizeof anchor);
    memcpy(entry + sizeof anchor, &adapter, sizeof(collml_rebound *));
    memmove(LIST(adapter) + OUR_ENTRIES, LIST(adapter), LISTED(adapter) * sizeof(char *));
    LISTED(adapter) += OUR_ENTRIES;
    LIST(adapter)[ANCHOR] = entry;
    LIST(adapter)[STATE_ENTRY] = adapter->state_text.data;
    return COLLML_OK;
}

/* REBOUND's own function would compare the name with every other. */
int collml_rebound_label(collml_rebound *adapter, size_t index) {
    char *name = collml_copy_string(adapter->slots[index].member->name);
    if (!name || !make_room(adapter, 1)) {
        free(name);
        return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    }
    LIST(adapter)[LISTED(adapter)++] = name;
    adapter->slots[index].name = particles_of(adapter)[index].name = name;
    return COLLML_OK;
}

static int by_address(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t) * (char *const *)a;
    const uintptr_t second = (uintptr_t) * (char *const *)b;
    return (first > second) - (first < second);
}

/* Names of the dead leave the list, so that snapshots shrink. They are not freed, since a user's
 * copy of a particle may still point to one. */
static int retire_names(collml_rebound *adapter, size_t leaving) {
    const char **used = malloc((particle_count(adapter) + 1) * sizeof(char *));
    if (!used) {
        return 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < particle_count(adapter); i++) {
        used[count] = particles_of(adapter)[i].name;
        count += used[count] != NULL && i != leaving;
    }
    qsort(used, count, sizeof(char *), by_address);
    size_t kept = OUR_ENTRIES;
    for (size_t i = OUR_ENTRIES; i < LISTED(adapter); i++) {
        char *name = LIST(adapter)[i];
        const int in_use = bsearch(&name, used, count, sizeof(char *), by_address) != NULL;
        if (!in_use) {
            collml_text_add(&adapter->retired, (const char *)&name, sizeof(char *));
        }
        if (in_use || adapter->retired.failed) {
            LIST(adapter)[kept++] = name;
        }
    }
    LISTED(adapter) = kept;
    free(used);
    return 1;
}

static int store_state(collml_rebound *adapter) {
    LIST(adapter)[STATE_ENTRY] = adapter->state_text.data;
    return adapter->state_text.failed ? collml_run_refuse(adapter->run, COLLML_NO_MEMORY)
                                      : COLLML_OK;
}

int collml_rebound_save(collml_rebound *adapter, size_t leaving) {
    size_t count = 0;
    for (size_t i = 0; i < adapter->slot_count; i++) {
        if (adapter->slots[i].member) {
            adapter->run->members[count++] = adapter->slots[i].member;
        }
    }
    /* REBOUND's index of names warns of particles that have moved. It is rebuilt on demand. */
    free(SIM(adapter, void *, name_hash_table));
    SIM(adapter, void *, name_hash_table) = NULL;
    collml_state_write(adapter->run, &adapter->state_text);
    const int status = store_state(adapter);
    if (status == COLLML_OK && !retire_names(adapter, leaving)) {
        return collml_run_refuse(adapter->run, COLLML_NO_MEMORY);
    }
    return status;
}

void collml_rebound_changed(void *data, collml_member *member) {
    collml_rebound *adapter = data;
    if (member && !adapter->state_text.failed) {
        collml_state_update(adapter->run, member, &adapter->state_text);
    } else {
        collml_state_write(adapter->run, &adapter->state_text);
    }
    adapter->is_settled &= store_state(adapter) == COLLML_OK && member && member->booked;
}

void collml_rebound_return_names(collml_rebound *adapter, int simulation_lives) {
    char **names = (char **)(void *)adapter->retired.data;
    const size_t count = adapter->retired.size / sizeof(char *);
    if (simulation_lives && count > 0 && make_room(adapter, count)) {
        /* In front, where they count as older than the state. */
        memmove(LIST(adapter) + count, LIST(adapter), LISTED(adapter) * sizeof(char *));
        memcpy(LIST(adapter), names, count * sizeof(char *));
        LISTED(adapter) += count;
    }
    for (size_t i = 0; !simulation_lives && i < count; i++) {
        free(names[i]);
    }
    adapter->retired.size = 0;
}
