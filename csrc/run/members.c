/* The bodies of a run, kept in order and found by name. */
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>

static collml_member **bucket_of(const collml_run *run, const char *name) {
    return &run->buckets[collml_hash(COLLML_HASH_START, name, strlen(name)) % run->capacity];
}

static void enter_bucket(collml_run *run, collml_member *member) {
    collml_member **bucket = bucket_of(run, member->name);
    member->next_in_bucket = *bucket;
    *bucket = member;
}

static void leave_bucket(collml_run *run, const collml_member *member) {
    collml_member **place = bucket_of(run, member->name);
    while (*place != member) {
        place = &(*place)->next_in_bucket;
    }
    *place = member->next_in_bucket;
}

collml_member *collml_member_find(const collml_run *run, const char *name) {
    collml_member *member = run && run->count && name ? *bucket_of(run, name) : NULL;
    while (member && strcmp(member->name, name) != 0) {
        member = member->next_in_bucket;
    }
    return member;
}

collml_member *collml_member_named(collml_run *run, const char *name) {
    collml_member *member = collml_member_find(run, name);
    if (!member) {
        collml_run_fail(run, COLLML_BAD_NAME, "there is no body named '%.100s'", name ? name : "");
    }
    return member;
}

collml_member *collml_member_create(collml_run *run, const char *name) {
    char unused[COLLML_OPTION_LENGTH + 24];
    while (!name) {
        snprintf(unused, sizeof unused, "%s%.0f", run->options.text[COLLML_OPTION_FRAGMENT_PREFIX],
                 run->books.next_fragment++);
        name = collml_member_find(run, unused) ? NULL : unused;
    }
    collml_member *member = calloc(1, sizeof *member);
    if (!member || !(member->name = collml_copy_string(name))) {
        free(member);
        return NULL;
    }
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        member->body[collml_materials[k].field] = run->options.value[COLLML_OPTION_FRACTIONS + k];
    }
    return member;
}

void collml_member_free(collml_member *member) {
    if (member) {
        free(member->name);
        free(member);
    }
}

int collml_members_reserve(collml_run *run, size_t extra) {
    if (run->count + extra <= run->capacity) {
        return 1;
    }
    const size_t capacity = 2 * (run->count + extra) + 1;
    collml_member **buckets = calloc(capacity, sizeof(collml_member *));
    collml_member **members =
        buckets ? realloc(run->members, capacity * sizeof(collml_member *)) : NULL;
    if (!members) {
        free(buckets);
        return 0;
    }
    free(run->buckets);
    run->members = members;
    run->buckets = buckets;
    run->capacity = capacity;
    for (size_t i = 0; i < run->count; i++) {
        enter_bucket(run, members[i]);
    }
    return 1;
}

void collml_member_insert(collml_run *run, collml_member *member) {
    run->members[run->count++] = member;
    enter_bucket(run, member);
}

void collml_member_withdraw(collml_run *run, collml_member *member) {
    size_t index = 0;
    while (run->members[index] != member) {
        index++;
    }
    leave_bucket(run, member);
    run->count--;
    memmove(&run->members[index], &run->members[index + 1],
            (run->count - index) * sizeof(collml_member *));
    for (int k = 0; k < run->product_count; k++) {
        run->products[k] = run->products[k] == member ? NULL : run->products[k];
    }
}

collml_member *collml_member_add(collml_run *run, const char *name) {
    collml_member *member = collml_members_reserve(run, 1) ? collml_member_create(run, name) : NULL;
    if (member) {
        collml_member_insert(run, member);
    } else {
        collml_run_refuse(run, COLLML_NO_MEMORY);
    }
    return member;
}

void collml_member_take_name(collml_run *run, collml_member *member, char *name) {
    leave_bucket(run, member);
    free(member->name);
    member->name = name;
    enter_bucket(run, member);
}

collml_member *collml_central_member(const collml_run *run) {
    collml_member *heaviest = NULL;
    for (size_t i = 0; i < run->count; i++) {
        if (!heaviest ||
            run->members[i]->body[COLLML_BODY_MASS] > heaviest->body[COLLML_BODY_MASS]) {
            heaviest = run->members[i];
        }
    }
    return heaviest && is_giant(run, heaviest->body[COLLML_BODY_MASS]) ? heaviest : NULL;
}
