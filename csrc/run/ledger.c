/* Where the run's mass, materials, momenta and energy are. */
#include "run/log.h"

/* A mass that changes by less has only been converted between the host's units. */
#define ROUNDING 1e-14

void collml_totals_add(double *totals, double sign, const double *body) {
    const double mass = sign * body[COLLML_BODY_MASS];
    const vec3 vel = from(&body[COLLML_BODY_VEL]);
    const vec3 own = plus(scaled(sign, from(&body[COLLML_BODY_SPIN])), mass,
                          cross(from(&body[COLLML_BODY_POS]), vel));
    double *momentum = &totals[COLLML_ENTRY_MOMENTUM];
    double *angular_momentum = &totals[COLLML_ENTRY_ANGULAR_MOMENTUM];
    totals[COLLML_ENTRY_MASS] += mass;
    totals[COLLML_ENTRY_ENERGY] += 0.5 * mass * squared(vel);
    put(momentum, plus(from(momentum), mass, vel));
    put(angular_momentum, plus(from(angular_momentum), 1, own));
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        totals[COLLML_ENTRY_IRON + k] += mass * body[collml_materials[k].field];
    }
}

/* What the member has that the ledger does not know of yet. */
static void add_unsettled(double *totals, const collml_member *member) {
    double gain[COLLML_BODY_FIELDS];
    memcpy(gain, member->body, sizeof gain);
    if (member->booked) {
        gain[COLLML_BODY_MASS] -= member->booked_mass;
        put(&gain[COLLML_BODY_SPIN], (vec3){0, 0, 0});
    }
    collml_totals_add(totals, 1, gain);
}

int collml_settle(collml_run *run, collml_member *const *members, size_t count, double time) {
    int status = collml_log_begin(run, time);
    const collml_member *central = collml_central_member(run);
    const int has_log = run->log_path || run->books.log_size > 0;
    for (size_t i = 0; status == COLLML_OK && has_log && i < count; i++) {
        const collml_member *member = members[i];
        const double mass = member->body[COLLML_BODY_MASS];
        if (!member->booked) {
            collml_record_body(run, time, member, central);
        } else if (fabs(mass - member->booked_mass) > ROUNDING * mass) {
            collml_record_change(run, time, member->name, member->body);
        }
    }
    status = status < 0 ? status : collml_log_commit(run);
    for (size_t i = 0; status == COLLML_OK && i < count; i++) {
        add_unsettled(run->books.ledger[COLLML_ACCOUNT_ADDED], members[i]);
        members[i]->booked = 1;
        members[i]->booked_mass = members[i]->body[COLLML_BODY_MASS];
    }
    return status;
}

int collml_run_ledger(const collml_run *run, int account, int entries, double *totals) {
    if (!totals) {
        return COLLML_NULL_POINTER;
    }
    if (!run || account < 0 || account >= COLLML_ACCOUNTS || entries < 0 ||
        entries > COLLML_ENTRIES) {
        for (int k = 0; k < entries; k++) {
            totals[k] = NAN;
        }
        return run ? COLLML_BAD_SIZE : COLLML_NULL_POINTER;
    }
    collml_totals sums;
    memcpy(sums, run->books.ledger[account], sizeof sums);
    for (size_t i = 0; account == COLLML_ACCOUNT_PRESENT && i < run->count; i++) {
        collml_totals_add(sums, 1, run->members[i]->body);
    }
    for (size_t i = 0; account == COLLML_ACCOUNT_ADDED && i < run->count; i++) {
        add_unsettled(sums, run->members[i]);
    }
    memcpy(totals, sums, (size_t)entries * sizeof *totals);
    return COLLML_OK;
}

int collml_run_counts(const collml_run *run, int *collisions, int *extrapolated) {
    if (!run || !collisions || !extrapolated) {
        return COLLML_NULL_POINTER;
    }
    *collisions = (int)run->books.collisions;
    *extrapolated = (int)run->books.extrapolated;
    return COLLML_OK;
}
