/* The run layer: what a whole integration needs beyond single collisions, for any host.
 *
 * A run knows each body's name, composition and spin, applies the same rules in every host, keeps
 * the ledgers and the log, and can be saved and restored. The host keeps integrating. It tells the
 * run where its bodies are (collml_run_put), reports an impact (collml_run_collide), and copies the
 * products back (collml_run_product). docs/run-layer.md has the options and the rules.
 *
 * Everything here exists since version 0.2.0, and comes with #include <collml.h>. A handle is for
 * one thread at a time. Functions that return an int return a status; after a negative one the run
 * is as it was, and collml_run_error gives the cause. Quantities are in the host's units.
 *
 * A body is an array indexed by enum collml_body_field, passed with its length `fields`. Positions
 * and velocities may have any origin that is the same for all bodies at that moment.
 */
#ifndef COLLML_RUN_H
#define COLLML_RUN_H

typedef struct collml_run collml_run;

/* ---- Setting up ---------------------------------------------------------------------------- */

/* `host` is a name for the log. `earth_mass` and `au` are those two in the host's units; `au` is 0
 * if the unit of length is unknown, which turns the check of densities off. */
COLLML_API int collml_run_create(const char *host, double G, double earth_mass, double au,
                                 collml_run **run);

/* The au in the length of an enum collml_units; 0 if there are no such units. */
COLLML_API double collml_au_in(int units);

/* Frees the run and sets *run to NULL. */
COLLML_API void collml_run_free(collml_run **run);

/* A sentence about the last error, valid until the next call on this run. */
COLLML_API const char *collml_run_error(const collml_run *run);

/* Sets an option from text, as in collml_run_set_option(run, "inflation", "10"). */
COLLML_API int collml_run_set_option(collml_run *run, const char *option, const char *value);

/* An option's value as text, valid until the next call on this run; NULL for an unknown option. */
COLLML_API const char *collml_run_option(collml_run *run, const char *option);

/* The name of the option with this index, from 0; NULL after the last. */
COLLML_API const char *collml_run_option_name(int index);

/* Names the log file, or with NULL stops logging. Nothing is written before collml_run_start. */
COLLML_API int collml_run_log_to(collml_run *run, const char *path);

/* Ends the set-up, of a new run or a restored one: checks the bodies, fixes the debris floor, and
 * brings the log up to date. Call it after the bodies have been put and described, and before the
 * first step. Call it again after adding or describing bodies, to have them checked and logged
 * with that time. Whatever the log holds beyond this run's own past is moved to a file beside it.
 */
COLLML_API int collml_run_start(collml_run *run, double time);

/* ---- Bodies -------------------------------------------------------------------------------- */

enum collml_role {
    COLLML_ROLE_ACTIVE = 0,
    COLLML_ROLE_PASSIVE = 1, /* feels the active bodies and pulls on them, but ignores its kind */
    COLLML_ROLE_TRACER = 2   /* pulls on nothing, whatever its mass */
};

/* Tells the run a body's mass, radius, position and velocity at `time`: the fields before
 * COLLML_BODY_CORE. An unknown name adds a body, with the default composition and no spin. */
COLLML_API int collml_run_put(collml_run *run, double time, const char *name, int role,
                              const double *body);

/* Sets `count` fields from `first` on, which must be of composition or spin. */
COLLML_API int collml_run_describe(collml_run *run, const char *name, int first, int count,
                                   const double *values);

/* A body as it was last put, described or left by a collision. */
COLLML_API int collml_run_body(collml_run *run, const char *name, int fields, double *body);

COLLML_API int collml_run_body_count(const collml_run *run);

/* The name of the body with this index, from 0, or NULL. Any change to the run may reorder them. */
COLLML_API const char *collml_run_body_name(const collml_run *run, int index);

enum collml_fate {
    COLLML_FATE_EJECTED = 0,
    COLLML_FATE_STAR = 1, /* the host has itself merged the body with the central one */
    COLLML_FATE_REMOVED = 2
};

/* Takes a body out of the run, into the ledger and the log, as it was last put. */
COLLML_API int collml_run_remove(collml_run *run, double time, const char *name, int fate);

/* ---- Collisions ---------------------------------------------------------------------------- */

/* Resolves the collision of two bodies that have just been put, and logs it.
 *
 * Put the central body too, for the place of the impact. The change in energy includes the
 * potential of every body that has been put with this `time`. `room` is how many more bodies the
 * host can hold than it has now; less room gives fewer fragments. If `confirmed` is nonzero the
 * pair is resolved however far it has receded. A host that runs backward puts its true velocities
 * and sets the option "backward".
 *
 * *count becomes the number of products, which replace both bodies: the remnants, largest first,
 * under their parents' names, and then the fragments, under new ones. After COLLML_NO_COLLISION it
 * is 0 and both bodies remain. */
COLLML_API int collml_run_collide(collml_run *run, double time, const char *a, const char *b,
                                  int room, int confirmed, int *count);

/* Product `index`, from 0, of the last collision. *name is valid until the run next changes. */
COLLML_API int collml_run_product(collml_run *run, int index, const char **name, int *role,
                                  int fields, double *body);

/* The last collision's line of the log, as JSON; "" before the first. */
COLLML_API const char *collml_run_event(const collml_run *run);

/* ---- Ledgers ------------------------------------------------------------------------------- */

/* For mass and each material, ADDED = PRESENT + EJECTED + REMOVED + DUST. */
enum collml_account {
    COLLML_ACCOUNT_PRESENT = 0,    /* the bodies in the run, as last put; no potential energy */
    COLLML_ACCOUNT_ADDED = 1,      /* bodies as they entered, and changes that the host made */
    COLLML_ACCOUNT_EJECTED = 2,    /* bodies that left with COLLML_FATE_EJECTED */
    COLLML_ACCOUNT_STAR = 3,       /* the part of PRESENT that has fallen into the central body */
    COLLML_ACCOUNT_REMOVED = 4,    /* bodies that left with COLLML_FATE_REMOVED */
    COLLML_ACCOUNT_DUST = 5,       /* debris that the options took out */
    COLLML_ACCOUNT_COLLISIONS = 6, /* energy dissipated; angular momentum that no body could hold */
    COLLML_ACCOUNT_LAST = 7,       /* what the last collision added to DUST and COLLISIONS */
    COLLML_ACCOUNTS = 8
};

enum collml_entry {
    COLLML_ENTRY_MASS = 0,
    COLLML_ENTRY_ENERGY = 1,
    COLLML_ENTRY_MOMENTUM = 2,         /* three components */
    COLLML_ENTRY_ANGULAR_MOMENTUM = 5, /* three components, of orbit and spin */
    COLLML_ENTRY_IRON = 8,             /* the mass of each material follows */
    COLLML_ENTRY_WATER = 9,
    COLLML_ENTRIES = 10
};

/* The first `entries` totals of an account, indexed by enum collml_entry. */
COLLML_API int collml_run_ledger(const collml_run *run, int account, int entries, double *totals);

/* How many collisions the whole run has had, and how many lay outside the model's data. */
COLLML_API int collml_run_counts(const collml_run *run, int *collisions, int *extrapolated);

/* ---- Restarts ------------------------------------------------------------------------------ */

/* The options, bodies, ledgers and place in the log, as versioned ASCII text that is valid until
 * the run next changes. NULL if memory ran out. */
COLLML_API const char *collml_run_state(collml_run *run);

/* Replaces all but the log's path by such a text. Put every body again before collml_run_start:
 * the state has no positions or velocities. */
COLLML_API int collml_run_restore(collml_run *run, const char *state);

/* The same through a file. Saving replaces the file in one step. */
COLLML_API int collml_run_save(collml_run *run, const char *path);
COLLML_API int collml_run_load(collml_run *run, const char *path);

/* The time that a body was last put with, which a state remembers. */
COLLML_API double collml_run_time(const collml_run *run);

#endif
