/* What lies behind a collml_run, shared by the files of this folder and the adapters in hosts/. */
#ifndef COLLML_RUN_RUN_H
#define COLLML_RUN_RUN_H

#include "api/checks.h"
#include "models/model.h"
#include "resolve/vec3.h"
#include "run/options.h"
#include "run/text.h"

#define COLLML_AU_M 1.495978707e11 /* IAU 2012 */

typedef struct collml_member {
    double body[COLLML_BODY_FIELDS];
    double time;        /* when it was last put, if `placed` */
    double booked_mass; /* as the ledger and the log know it, if `booked` */
    int role, placed, booked;
    int is_resized;      /* by the host, since its density was last checked */
    unsigned described;  /* a bit for each material whose fraction is not the run's default */
    size_t state_offset; /* of its line in the state; 0 before it has one */
    size_t mark;         /* for an adapter, while it matches members with the host's bodies */
    char *name;
    struct collml_member *next_in_bucket;
} collml_member;

typedef double collml_totals[COLLML_ENTRIES];

/* The numbers that a restart needs besides options and bodies. Whole numbers are exact in them. */
typedef struct collml_books {
    double G, earth_mass, au;
    double time;               /* that a body was last put with */
    double floor, most_bodies; /* the defaults that the start fixed; 0 before that */
    double collisions, extrapolated, next_fragment;
    double log_size;         /* bytes of the log that are this run's past; 0 without one */
    uint64_t log_hash;       /* of those bytes */
    uint64_t logged_options; /* a hash of the options in the log's last heading */
    collml_totals ledger[COLLML_ACCOUNTS];
} collml_books;

enum {
    COLLML_MOST_PRODUCTS = 2 + COLLML_MAX_FRAGMENTS
};

struct collml_run {
    collml_books books;
    collml_options options;
    int started;
    collml_model_entry foreign_model; /* stands in for the default model, if it has `evaluate` */

    collml_member **members, **buckets;
    size_t count, capacity; /* there are as many buckets as the capacity */

    collml_member *products[COLLML_MOST_PRODUCTS];
    int product_count;

    char *log_path;
    collml_text unlogged; /* records from between a restore and the naming of the log */
    int log_is_aligned;   /* whether the file has been cut back to this run's past */

    /* Told of a user's change to one body, or with NULL to more, by which a saved state ages. */
    void (*on_change)(void *adapter, collml_member *member);
    void *adapter;

    char host[32];
    char error[512];
    collml_text lines, event, answer;
};

/* ---- handle.c ---- */

/* Sets the run's error and returns `status`. */
__attribute__((format(printf, 3, 4))) int collml_run_fail(collml_run *run, int status,
                                                          const char *format, ...);

/* The same with the status' own message. */
int collml_run_refuse(collml_run *run, int status);
const collml_model_entry *collml_run_model(const collml_run *run);
void collml_run_changed(collml_run *run, collml_member *member);
char *collml_copy_string(const char *string);

/* ---- members.c: the bodies, in order and by name ---- */

collml_member *collml_member_find(const collml_run *run, const char *name);

/* As collml_member_find, but sets the run's error if there is no such body. */
collml_member *collml_member_named(collml_run *run, const char *name);

/* A body with the default composition, not yet in the run. A NULL name takes the next free one. */
collml_member *collml_member_create(collml_run *run, const char *name);
void collml_member_free(collml_member *member);

/* Whether there is room for `extra` more members, so that inserting them cannot fail. */
int collml_members_reserve(collml_run *run, size_t extra);
void collml_member_insert(collml_run *run, collml_member *member);
void collml_member_withdraw(collml_run *run, collml_member *member);

/* A new member of the run, or NULL with the run's error set. */
collml_member *collml_member_add(collml_run *run, const char *name);

/* `name` is unused so far, and from malloc. */
void collml_member_take_name(collml_run *run, collml_member *member, char *name);

/* The heaviest body if it is a giant, else NULL. */
collml_member *collml_central_member(const collml_run *run);

static inline int is_giant(const collml_run *run, double mass) {
    return mass / run->books.earth_mass > run->options.value[COLLML_OPTION_GIANT_MASS];
}

/* Neither massless nor a giant, so that the model decides its collisions. */
static inline int is_solid(const collml_run *run, const collml_member *member) {
    const double mass = member->body[COLLML_BODY_MASS];
    return mass > 0 && !is_giant(run, mass);
}

/* ---- bodies.c: what hosts and users do to bodies ---- */

int collml_member_put(collml_run *run, collml_member *member, double time, int role,
                      const double *body);
int collml_member_rename(collml_run *run, collml_member *member, const char *name);
int collml_check_composition(collml_run *run, const char *name, const double *body);

/* Fills `body` with NaN if there is no member. */
int collml_member_copy(collml_run *run, const collml_member *member, int fields, double *body);

/* ---- ledger.c ---- */

/* Adds `sign` times the body's mass, materials, momenta and kinetic energy. */
void collml_totals_add(double *totals, double sign, const double *body);

/* Enters a new body, or a mass that the host has changed, in the ledger and the log. */
int collml_settle(collml_run *run, collml_member *const *members, size_t count, double time);

/* ---- start.c ---- */

/* The checks of collml_run_start that need no bodies. */
int collml_check_choices(collml_run *run);

/* Refuses densities that show an unstated inflation, in bodies that are new or resized. */
int collml_check_densities(collml_run *run);

/* No runner or fragment is lighter. In the host's unit. */
double collml_debris_floor(const collml_run *run);

/* ---- state.c ---- */

/* The state starts with this and its format version. */
#define COLLML_STATE_MARK "collml state "

void collml_state_write(collml_run *run, collml_text *state);

/* Brings a text from collml_state_write up to date after one member has changed or been added. */
void collml_state_update(collml_run *run, collml_member *member, collml_text *state);

#endif
