/* One collision in a run: the rules that every host shares, around the stateless core. */
#include "api/resolve.h"
#include "resolve/random.h"
#include "run/log.h"

#include <stdlib.h>

typedef double body_fields[COLLML_BODY_FIELDS];

/* Depends only on the seed and the collision's number, so that a restart draws the same. */
static double draw_for(const collml_run *run) {
    if (!run->options.given[COLLML_OPTION_SEED]) {
        return 0.5;
    }
    const char *seed = run->options.text[COLLML_OPTION_SEED];
    random_state state = collml_hash(COLLML_HASH_START, seed, strlen(seed));
    return (double)(random_bits(&state, (uint64_t)run->books.collisions + 1) >> 11) * 0x1p-53;
}

static double room_for_fragments(const collml_run *run, int room) {
    double solids = 0;
    for (size_t i = 0; i < run->count; i++) {
        solids += is_solid(run, run->members[i]);
    }
    const double most = option_or(&run->options, COLLML_OPTION_MAX_BODIES, run->books.most_bodies);
    return larger(smaller(room, most - solids), 0);
}

static void choose_settings(const collml_run *run, collml_member *const *pair, int room,
                            int confirmed, double *settings) {
    const collml_options *options = &run->options;
    const int swallowed = !is_solid(run, pair[0]) || !is_solid(run, pair[1]);
    collml_settings_general(COLLML_UNITS_SI, COLLML_SETTING_FIELDS, settings);
    settings[COLLML_SETTING_G] = run->books.G;
    settings[COLLML_SETTING_EARTH_MASS] = run->books.earth_mass;
    settings[COLLML_SETTING_MODEL] =
        swallowed ? COLLML_MODEL_MERGE : options->value[COLLML_OPTION_MODEL];
    settings[COLLML_SETTING_CONFIRMED] = confirmed != 0;
    /* The star's radius is not inflated, and the relation of mass and radius is for solids. */
    const collml_member *central = collml_central_member(run);
    settings[COLLML_SETTING_INFLATION] = pair[0] == central || pair[1] == central
                                             ? 1
                                             : option_or(options, COLLML_OPTION_INFLATION, 1);
    settings[COLLML_SETTING_RADIUS_EXPONENT] =
        option_or(options, COLLML_OPTION_RADIUS_EXPONENT, swallowed ? 1.0 / 3 : 0);
    settings[COLLML_SETTING_DUST] =
        larger(options->value[COLLML_OPTION_DEBRIS], options->value[COLLML_OPTION_DUST]);
    /* Without fragments there is no cascade for a floor to end. */
    settings[COLLML_SETTING_MIN_MASS] = settings[COLLML_SETTING_MIN_RUNNER] =
        settings[COLLML_SETTING_DUST] == 1 ? 0 : collml_debris_floor(run);
    settings[COLLML_SETTING_MAX_FRAGMENTS] =
        smaller(options->value[COLLML_OPTION_MAX_FRAGMENTS], COLLML_MAX_FRAGMENTS);
    settings[COLLML_SETTING_MAX_BODIES] = 2 + room_for_fragments(run, room);
    memcpy(&settings[COLLML_SETTING_OWN], &options->value[COLLML_OPTION_OWN],
           COLLML_MAX_OWN * sizeof *settings);
}

/* A run that goes backward in time has its collisions played forward. */
static void face_forward(const collml_run *run, double *body) {
    const double sign = run->options.value[COLLML_OPTION_BACKWARD] != 0 ? -1 : 1;
    put(&body[COLLML_BODY_VEL], scaled(sign, from(&body[COLLML_BODY_VEL])));
    put(&body[COLLML_BODY_SPIN], scaled(sign, from(&body[COLLML_BODY_SPIN])));
}

/* The largest remnant is as active as the more active of the pair. A runner stays what it was. */
static int role_of_product(const collml_run *run, const collml_event *event, int index) {
    if (index >= event->remnants) {
        return run->options.value[COLLML_OPTION_PASSIVE_FRAGMENTS] != 0 ? COLLML_ROLE_PASSIVE
                                                                        : COLLML_ROLE_ACTIVE;
    }
    const int own = event->before[index]->role;
    return index == 0 && event->before[1]->role < own ? event->before[1]->role : own;
}

/* Members for the remnants and fragments, not yet in the run. */
static int make_products(collml_run *run, body_fields *parts, collml_event *event) {
    int made = collml_members_reserve(run, (size_t)event->count);
    for (int i = 0; made && i < event->count; i++) {
        const int is_remnant = i < event->remnants;
        collml_member *member =
            collml_member_create(run, is_remnant ? event->before[i]->name : NULL);
        event->after[i] = member;
        made = member != NULL;
        if (member) {
            memcpy(member->body, parts[is_remnant ? i : COLLML_PARTS + i - event->remnants],
                   sizeof member->body);
            face_forward(run, member->body);
            member->time = event->time;
            member->booked_mass = member->body[COLLML_BODY_MASS];
            member->role = role_of_product(run, event, i);
            member->placed = member->booked = 1;
        }
    }
    return made ? COLLML_OK : collml_run_refuse(run, COLLML_NO_MEMORY);
}

static double mutual_energy(const collml_run *run, const collml_member *a, const collml_member *b) {
    const double masses = a->body[COLLML_BODY_MASS] * b->body[COLLML_BODY_MASS];
    const double distance =
        length(minus(from(&a->body[COLLML_BODY_POS]), from(&b->body[COLLML_BODY_POS])));
    return a->role + b->role <= COLLML_ROLE_PASSIVE && distance > 0
               ? -run->books.G * masses / distance
               : 0;
}

/* What these bodies add to the energy of the bystanders that the host has put at this time. */
static double energy_of(const collml_run *run, const collml_event *event,
                        collml_member *const *members, int count) {
    double energy = 0;
    for (int i = 0; i < count; i++) {
        const double *body = members[i]->body;
        if (members[i]->role != COLLML_ROLE_TRACER) {
            energy += 0.5 * body[COLLML_BODY_MASS] * squared(from(&body[COLLML_BODY_VEL]));
        }
        for (int j = 0; j < i; j++) {
            energy += mutual_energy(run, members[i], members[j]);
        }
        for (size_t j = 0; j < run->count; j++) {
            const collml_member *other = run->members[j];
            if (other->placed && other->time == event->time && other != event->before[0] &&
                other != event->before[1]) {
                energy += mutual_energy(run, members[i], other);
            }
        }
    }
    return energy;
}

static void balance(const collml_run *run, double *dust, collml_event *event) {
    face_forward(run, dust);
    collml_totals_add(event->dust, 1, dust);
    for (int i = 0; i < 2; i++) {
        collml_totals_add(event->lost, 1, event->before[i]->body);
    }
    for (int i = 0; i < event->count; i++) {
        collml_totals_add(event->lost, -1, event->after[i]->body);
    }
    event->energy_change =
        energy_of(run, event, event->after, event->count) - energy_of(run, event, event->before, 2);
    event->lost[COLLML_ENTRY_ENERGY] = -event->energy_change;
    /* Mass and materials are conserved, but for rounding in the star's. */
    event->lost[COLLML_ENTRY_MASS] = event->dust[COLLML_ENTRY_MASS];
    memcpy(&event->lost[COLLML_ENTRY_IRON], &event->dust[COLLML_ENTRY_IRON],
           COLLML_MATERIALS * sizeof(double));
}

static int log_event(collml_run *run, const collml_event *event) {
    int status = collml_settle(run, event->before, 2, event->time);
    if (status < 0) {
        return status;
    }
    collml_record_collision(run, event);
    collml_text line = {0};
    collml_text_add(&line, run->lines.data, run->lines.size);
    run->lines.failed |= line.failed;
    status = collml_log_commit(run);
    free(status < 0 ? line.data : run->event.data);
    run->event = status < 0 ? run->event : line;
    return status;
}

/* Nothing here can fail. */
static void apply(collml_run *run, const collml_event *event) {
    collml_totals *ledger = run->books.ledger;
    for (int k = 0; k < COLLML_ENTRIES; k++) {
        ledger[COLLML_ACCOUNT_DUST][k] += event->dust[k];
        ledger[COLLML_ACCOUNT_COLLISIONS][k] += event->lost[k] - event->dust[k];
        ledger[COLLML_ACCOUNT_LAST][k] = event->lost[k];
    }
    if (event->before[0] == collml_central_member(run)) {
        collml_totals_add(ledger[COLLML_ACCOUNT_STAR], 1, event->before[1]->body);
    }
    run->books.collisions++;
    run->books.extrapolated += event->extrapolated;
    run->product_count = 0;
    for (int i = 0; i < 2; i++) {
        collml_member_withdraw(run, event->before[i]);
        collml_member_free(event->before[i]);
    }
    for (int i = 0; i < event->count; i++) {
        collml_member_insert(run, event->after[i]);
        run->products[run->product_count++] = event->after[i];
    }
}

static collml_event event_of(double time, collml_member *const *pair, const double *settings,
                             const double *results) {
    const int target = (int)results[COLLML_RESULT_TARGET];
    return (collml_event){
        .time = time,
        .model = (int)settings[COLLML_SETTING_MODEL],
        .regime = (int)results[COLLML_RESULT_REGIME],
        .extrapolated = results[COLLML_RESULT_STATUS] == COLLML_EXTRAPOLATED,
        .v_ratio = results[COLLML_RESULT_V_RATIO],
        .angle_deg = results[COLLML_RESULT_ANGLE_DEG],
        .speed = results[COLLML_RESULT_SPEED],
        .xi = results[COLLML_RESULT_XI],
        .xi_sigma = results[COLLML_RESULT_XI_SIGMA],
        .p_runner = results[COLLML_RESULT_P_RUNNER],
        .predicted = {results[COLLML_RESULT_M_LARGEST], results[COLLML_RESULT_M_SECOND],
                      results[COLLML_RESULT_M_DEBRIS]},
        .before = {pair[target], pair[1 - target]},
        .remnants = (int)results[COLLML_RESULT_COUNT],
        .count = (int)(results[COLLML_RESULT_COUNT] + results[COLLML_RESULT_FRAGMENTS])};
}

static int collide(collml_run *run, double time, collml_member *const *pair, int room,
                   int confirmed) {
    double settings[COLLML_SETTING_FIELDS];
    choose_settings(run, pair, room, confirmed, settings);
    body_fields given[2];
    for (int i = 0; i < 2; i++) {
        memcpy(given[i], pair[i]->body, sizeof given[i]);
        face_forward(run, given[i]);
    }
    body_fields parts[COLLML_PARTS + COLLML_MAX_FRAGMENTS];
    double results[COLLML_RESULT_FIELDS];
    const int is_chosen = settings[COLLML_SETTING_MODEL] == run->options.value[COLLML_OPTION_MODEL];
    const int outcome =
        collml_resolve_by(is_chosen ? collml_run_model(run) : NULL, COLLML_SETTING_FIELDS, settings,
                          COLLML_BODY_FIELDS, given[0], given[1], draw_for(run), (double *)parts,
                          COLLML_RESULT_FIELDS, results);
    if (outcome < 0) {
        return collml_run_fail(run, outcome, "'%.60s' and '%.60s' collide, but %s", pair[0]->name,
                               pair[1]->name, collml_status_message(outcome));
    }
    if (outcome == COLLML_NO_COLLISION) {
        run->product_count = 0;
        return outcome;
    }
    collml_event event = event_of(time, pair, settings, results);
    const double next_fragment = run->books.next_fragment;
    int status = make_products(run, parts, &event);
    if (status == COLLML_OK) {
        balance(run, parts[COLLML_PART_DUST], &event);
        status = log_event(run, &event);
    }
    if (status < 0) {
        for (int i = 0; i < event.count; i++) {
            collml_member_free(event.after[i]);
        }
        run->books.next_fragment = next_fragment;
        return status;
    }
    apply(run, &event);
    return outcome;
}

int collml_run_collide(collml_run *run, double time, const char *a, const char *b, int room,
                       int confirmed, int *count) {
    if (!run || !count) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    *count = 0;
    collml_member *const pair[] = {collml_member_named(run, a), collml_member_named(run, b)};
    if (!pair[0] || !pair[1]) {
        return COLLML_BAD_NAME;
    }
    if (pair[0] == pair[1]) {
        return collml_run_fail(run, COLLML_BAD_NAME, "'%.100s' cannot collide with itself", a);
    }
    if (!run->started || !pair[0]->placed || !pair[1]->placed) {
        return collml_run_fail(run, COLLML_BAD_RUN, "start the run before its first collision");
    }
    int status = collml_check_densities(run);
    status = status < 0 ? status : collide(run, time, pair, room, confirmed);
    *count = status < 0 ? 0 : run->product_count;
    return status;
}

int collml_run_product(collml_run *run, int index, const char **name, int *role, int fields,
                       double *body) {
    if (!run || !name || !role) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    const collml_member *member =
        index >= 0 && index < run->product_count ? run->products[index] : NULL;
    *name = member ? member->name : NULL;
    *role = member ? member->role : -1;
    if (!member) {
        collml_run_fail(run, COLLML_BAD_NAME, "the last collision has no product %d", index);
    }
    return collml_member_copy(run, member, fields, body);
}

const char *collml_run_event(const collml_run *run) {
    return run && run->event.data ? run->event.data : "";
}
