/* Whole short runs, whose states, logs and collml.in are damaged on the way. Their files go in the
 * working folder, and are deleted. */
#ifndef FUZZ_RUN_H
#define FUZZ_RUN_H

#include "values.h"

#include <glob.h>

#define LOG "fuzz-run.log"
#define OTHER_FILE "fuzz-run.txt"

static const char *any_word(void) {
    static const char *const words[] = {
        "0",      "1",     "3",        "0.5",    "0.001",      "-1",
        "1e-320", "1e308", "1e999",    "nan",    "inf",        "",
        " ",      "yes",   "no",       "none",   "merge",      "ls12",
        "\"\\%n", "\n",    "\xff\xfe", "remove", "2147483647", "99999999999999999999"};
    return words[below(sizeof words / sizeof words[0])];
}

/* Usually that of a living body. It is a copy, since the run's own may move. */
static void any_name(const collml_run *run, char name[64]) {
    const char *living = collml_run_body_name(run, below(collml_run_body_count(run) + 1));
    snprintf(name, 64, "%s", living && !one_in(30) ? living : any_word());
}

/* A copy of a text, cut short or with a stretch of it replaced or repeated. */
static char *damaged(const char *text) {
    const int length = (int)strlen(text);
    const int start = below(length + 1);
    const int end =
        one_in(6) ? length : start + below((length - start < 24 ? length - start : 24) + 1);
    const char byte[] = {(char)(1 + below(255)), 0};
    const char *patch = one_in(2) ? any_word() : one_in(4) ? &text[below(length + 1)] : byte;
    char *copy = malloc((size_t)(start + length - end) + strlen(patch) + 1);
    require(copy != NULL, "out of memory");
    sprintf(copy, "%.*s%s%s", start, text, patch, &text[end]);
    return copy;
}

static void write_damaged(const char *path, const char *text) {
    char *copy = damaged(text);
    FILE *file = fopen(path, "w");
    require(file && fputs(copy, file) >= 0 && fclose(file) == 0, "cannot write here");
    free(copy);
}

static void damage_file(const char *path) {
    static char text[1 << 17];
    FILE *file = fopen(path, "r");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = 0;
        fclose(file);
        write_damaged(path, text);
    }
}

/* Moves a body to a random place near the others, or adds it there. */
static void put_body(collml_run *run, double time, const char *name) {
    double body[COLLML_BODY_FIELDS];
    double known[COLLML_BODY_FIELDS];
    any_fields(body);
    if (collml_run_body(run, name, COLLML_BODY_FIELDS, known) == COLLML_OK && !one_in(20)) {
        body[COLLML_BODY_MASS] = known[COLLML_BODY_MASS];
        body[COLLML_BODY_RADIUS] = known[COLLML_BODY_RADIUS];
    }
    collml_run_put(run, time, name, or_any(one_in(8) ? below(3) : COLLML_ROLE_ACTIVE), body);
}

static void collide(collml_run *run, double time) {
    char a[64];
    char b[64];
    any_name(run, a);
    any_name(run, b);
    put_body(run, time, a);
    put_body(run, time, b);
    int count = 0;
    const int status = collml_run_collide(run, time, a, b, or_any(below(12)), one_in(2), &count);
    require(status >= 0 || *collml_run_error(run), "an error has no cause");
    for (int i = 0; status >= 0 && i < count; i++) {
        const char *name;
        int role;
        double body[COLLML_BODY_FIELDS];
        require(collml_run_product(run, i, &name, &role, COLLML_BODY_FIELDS, body) == COLLML_OK,
                "a product is missing");
        check_fields(body, COLLML_BODY_FIELDS);
    }
    usable += count > 0 && *collml_run_event(run) == '{';
}

/* Returns whether the run has taken a damaged state for a sound one. */
static int restart(collml_run *run, double time) {
    char *sound = strdup(collml_run_state(run));
    int misled = 0;
    if (one_in(3)) {
        require(collml_run_restore(run, sound) == COLLML_OK, "a sound state was refused");
    } else if (one_in(8)) {
        collml_run_save(run, OTHER_FILE);
        damage_file(OTHER_FILE);
        misled = collml_run_load(run, OTHER_FILE) >= 0;
    } else {
        char *text = damaged(sound);
        misled = collml_run_restore(run, text) >= 0;
        free(text);
    }
    require(misled || strcmp(collml_run_state(run), sound) == 0, "a restart changed the state");
    free(sound);
    if (one_in(2)) {
        damage_file(LOG);
    }
    for (int i = 0; i < collml_run_body_count(run); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s", collml_run_body_name(run, i));
        put_body(run, time, name);
    }
    collml_run_start(run, time);
    return misled;
}

static void check_ledger(const collml_run *run) {
    for (int account = 0; account < COLLML_ACCOUNTS; account++) {
        double totals[COLLML_ENTRIES];
        require(collml_run_ledger(run, account, COLLML_ENTRIES, totals) == COLLML_OK, "ledger");
        for (int entry = 0; entry < COLLML_ENTRIES; entry++) {
            require(isfinite(totals[entry]), "the ledger is not finite");
        }
    }
}

static int set_up(collml_run *run) {
    collml_run_set_option(run, "inflation", "1");
    for (int i = 0; collml_run_option_name(i); i++) {
        if (one_in(4)) {
            collml_run_set_option(run, collml_run_option_name(i), any_word());
        }
        require(collml_run_option(run, collml_run_option_name(i)) != NULL, "an option is missing");
    }
    const double star[COLLML_BODY_FIELDS] = {2e30, 7e8, -1.5e11, 0, 0, 0, -3e4};
    if (!one_in(4)) {
        collml_run_put(run, 0, "star", COLLML_ROLE_ACTIVE, star);
    }
    for (char name[] = "a"; name[0] < 'g'; name[0]++) {
        put_body(run, 0, name);
    }
    if (one_in(8)) {
        char message[COLLML_MESSAGE_SIZE];
        write_damaged(OTHER_FILE,
                      "dust = 1.d-1 # half\nwater = 0.01\na core=0.35\n\"b\" core=0.2 water=0.1\n");
        collml_run_configure(run, OTHER_FILE, one_in(4), message,
                             (size_t)below(sizeof message + 1));
    }
    collml_run_log_to(run, one_in(4) ? LOG : NULL);
    return collml_run_start(run, 0);
}

static void fuzz_run(void) {
    collml_run *run = NULL;
    if (collml_run_create(any_word(), rarely_extreme(6.6743e-11), rarely_extreme(5.9722e24),
                          one_in(4) ? or_extreme(1.496e11) : 0, &run) < 0) {
        return;
    }
    const int steps = set_up(run) < 0 ? 0 : 20;
    int misled = 0;
    for (int step = 1; step <= steps; step++) {
        const double time = rarely_extreme(step);
        char name[64];
        any_name(run, name);
        double body[COLLML_BODY_FIELDS];
        any_fields(body);
        const int first = COLLML_BODY_CORE + below(COLLML_BODY_FIELDS - COLLML_BODY_CORE);
        switch (below(10)) {
        case 0:
            misled |= restart(run, time);
            break;
        case 1:
            collml_run_remove(run, time, name, or_any(below(3)));
            break;
        case 2:
            collml_run_describe(run, name, first, or_any(COLLML_BODY_FIELDS - first), &body[first]);
            break;
        default:
            collide(run, time);
        }
    }
    if (!misled) {
        check_ledger(run);
    }
    collml_run_free(&run);
    glob_t files;
    if (glob("fuzz-run.*", 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            remove(files.gl_pathv[i]);
        }
        globfree(&files);
    }
}

#endif
