/* What hosts and users do to the bodies of a run. */
#include "run/log.h"

#include <float.h>
#include <stdlib.h>

/* A radius that the host changes by less cannot turn a likely density into a telling one. */
#define RESIZING 0.2

static int all_within(const double *values, int count, double low, double high) {
    for (int i = 0; i < count; i++) {
        if (!within(values[i], low, high)) {
            return 0;
        }
    }
    return 1;
}

static int refuse_body(collml_run *run, int status, const char *name) {
    return collml_run_fail(run, status, "body '%.100s': %s", name, collml_status_message(status));
}

static int check_put(collml_run *run, const char *name, double time, int role, const double *body) {
    const double most = LARGEST_MAGNITUDE;
    if (!within(time, -DBL_MAX, DBL_MAX) || role < 0 || role > COLLML_ROLE_TRACER) {
        return collml_run_fail(run, COLLML_BAD_RUN,
                               "body '%.100s': time must be finite, and role an enum collml_role",
                               name);
    }
    if (!within(body[COLLML_BODY_MASS], 0, most)) {
        return refuse_body(run, COLLML_BAD_MASS, name);
    }
    if (!within(body[COLLML_BODY_RADIUS], 0, most)) {
        return refuse_body(run, COLLML_BAD_RADIUS, name);
    }
    if (!all_within(&body[COLLML_BODY_POS], 3, -most, most)) {
        return refuse_body(run, COLLML_BAD_POS, name);
    }
    return all_within(&body[COLLML_BODY_VEL], 3, -most, most)
               ? COLLML_OK
               : refuse_body(run, COLLML_BAD_VEL, name);
}

int collml_member_put(collml_run *run, collml_member *member, double time, int role,
                      const double *body) {
    const int status = check_put(run, member->name, time, role, body);
    if (status == COLLML_OK) {
        const double radius = member->body[COLLML_BODY_RADIUS];
        member->is_resized |= fabs(body[COLLML_BODY_RADIUS] - radius) > RESIZING * radius;
        memcpy(member->body, body, COLLML_BODY_CORE * sizeof *body);
        member->time = run->books.time = time;
        member->role = role;
        member->placed = 1;
    }
    return status;
}

int collml_run_put(collml_run *run, double time, const char *name, int role, const double *body) {
    if (!run || !name || !body) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    collml_member *member = collml_member_find(run, name);
    const int status = member ? COLLML_OK : check_put(run, name, time, role, body);
    if (status < 0) {
        return status;
    }
    member = member ? member : collml_member_add(run, name);
    return member ? collml_member_put(run, member, time, role, body) : COLLML_NO_MEMORY;
}

int collml_check_composition(collml_run *run, const char *name, const double *body) {
    double sum = 0;
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        const double fraction = body[collml_materials[k].field];
        if (!within(fraction, 0, 1 + BODY_FRACTION_SLACK - sum) || fraction > 1) {
            return collml_run_fail(run, collml_materials[k].status,
                                   "%s must be from 0 to 1, and a body's fractions sum to at most "
                                   "1; got %g for %.100s",
                                   collml_materials[k].name, fraction, name);
        }
        sum += fraction;
    }
    const double most = LARGEST_MAGNITUDE * LARGEST_MAGNITUDE;
    return all_within(&body[COLLML_BODY_SPIN], 3, -most, most)
               ? COLLML_OK
               : refuse_body(run, COLLML_BAD_SPIN, name);
}

/* Enters a change to a body that the ledger and the log already know. */
static int book_change(collml_run *run, const collml_member *member, double *after) {
    double before[COLLML_BODY_FIELDS];
    memcpy(before, member->body, sizeof before);
    before[COLLML_BODY_MASS] = member->booked_mass;
    int status = collml_log_begin(run, member->time);
    if (status == COLLML_OK) {
        collml_record_change(run, member->time, member->name, after);
        status = collml_log_commit(run);
    }
    if (status == COLLML_OK) {
        collml_totals_add(run->books.ledger[COLLML_ACCOUNT_ADDED], -1, before);
        collml_totals_add(run->books.ledger[COLLML_ACCOUNT_ADDED], 1, after);
    }
    return status;
}

int collml_run_describe(collml_run *run, const char *name, int first, int count,
                        const double *values) {
    if (!run || !values) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    collml_member *member = collml_member_named(run, name);
    if (!member) {
        return COLLML_BAD_NAME;
    }
    if (first < COLLML_BODY_CORE || count < 0 || count > COLLML_BODY_FIELDS - first) {
        return collml_run_fail(run, COLLML_BAD_SIZE, "only composition and spin can be described");
    }
    double after[COLLML_BODY_FIELDS];
    memcpy(after, member->body, sizeof after);
    memcpy(&after[first], values, (size_t)count * sizeof *values);
    int status = collml_check_composition(run, name, after);
    int differs = 0;
    for (int k = first; status == COLLML_OK && k < first + count; k++) {
        differs |= after[k] != member->body[k];
    }
    if (differs && member->booked) {
        status = book_change(run, member, after);
        member->booked_mass = status < 0 ? member->booked_mass : after[COLLML_BODY_MASS];
    }
    if (status < 0) {
        return status;
    }
    memcpy(member->body, after, sizeof after);
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        const int field = collml_materials[k].field;
        member->described |= (unsigned)(field >= first && field < first + count) << k;
    }
    collml_run_changed(run, member);
    return COLLML_OK;
}

int collml_member_copy(collml_run *run, const collml_member *member, int fields, double *body) {
    if (!body) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    const int status = member ? COLLML_OK : COLLML_BAD_NAME;
    const int fits = fields >= 0 && fields <= COLLML_BODY_FIELDS;
    for (int k = 0; k < fields; k++) {
        body[k] = member && fits ? member->body[k] : NAN;
    }
    return fits ? status
                : collml_run_fail(run, COLLML_BAD_SIZE, "a body has at most %d fields",
                                  COLLML_BODY_FIELDS);
}

int collml_run_body(collml_run *run, const char *name, int fields, double *body) {
    return collml_member_copy(run, collml_member_named(run, name), fields, body);
}

int collml_run_body_count(const collml_run *run) {
    return run ? (int)run->count : 0;
}

const char *collml_run_body_name(const collml_run *run, int index) {
    return index >= 0 && index < collml_run_body_count(run) ? run->members[index]->name : NULL;
}

int collml_member_rename(collml_run *run, collml_member *member, const char *name) {
    char *copy = collml_copy_string(name);
    int status = copy ? COLLML_OK : collml_run_refuse(run, COLLML_NO_MEMORY);
    if (status == COLLML_OK && member->booked) {
        status = collml_log_begin(run, member->time);
        collml_record_rename(run, member->time, member->name, name);
        status = status < 0 ? status : collml_log_commit(run);
    }
    if (status < 0) {
        free(copy);
        return status;
    }
    collml_member_take_name(run, member, copy);
    return COLLML_OK;
}

/* The host has merged the two, and may already have put the heavier central body. */
static void swallow(collml_run *run, const collml_member *member) {
    collml_member *central = collml_central_member(run);
    if (!central || central == member || !central->booked) {
        collml_totals_add(run->books.ledger[COLLML_ACCOUNT_REMOVED], 1, member->body);
        return;
    }
    const double mass = member->body[COLLML_BODY_MASS];
    central->booked_mass += mass;
    central->body[COLLML_BODY_MASS] = central->booked_mass;
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        const int field = collml_materials[k].field;
        central->body[field] +=
            (member->body[field] - central->body[field]) * (mass / central->booked_mass);
    }
}

int collml_run_remove(collml_run *run, double time, const char *name, int fate) {
    collml_member *member = collml_member_named(run, name);
    if (!member) {
        return COLLML_BAD_NAME;
    }
    if (fate < COLLML_FATE_EJECTED || fate > COLLML_FATE_REMOVED) {
        return collml_run_fail(run, COLLML_BAD_RUN, "fate must be an enum collml_fate");
    }
    if (member->booked) { /* one that is not has only been part of the set-up */
        int status = collml_settle(run, &member, 1, time);
        if (status == COLLML_OK) {
            collml_record_removal(run, time, fate, member);
            status = collml_log_commit(run);
        }
        if (status < 0) {
            return status;
        }
        collml_totals_add(run->books.ledger[COLLML_ACCOUNT_EJECTED + fate], 1, member->body);
        if (fate == COLLML_FATE_STAR) {
            swallow(run, member);
        }
    }
    collml_member_withdraw(run, member);
    collml_member_free(member);
    return COLLML_OK;
}
