/* A run's options, which are set as text so that every host and file can pass them on. */
#ifndef COLLML_RUN_OPTIONS_H
#define COLLML_RUN_OPTIONS_H

#include "physics/impact.h"

enum collml_option {
    COLLML_OPTION_MODEL,
    COLLML_OPTION_DEBRIS,
    COLLML_OPTION_DUST,
    COLLML_OPTION_MIN_FRAGMENT_MASS,
    COLLML_OPTION_MAX_FRAGMENTS,
    COLLML_OPTION_MAX_BODIES,
    COLLML_OPTION_GIANT_MASS,
    COLLML_OPTION_INFLATION,
    COLLML_OPTION_RADIUS_EXPONENT,
    COLLML_OPTION_SEED,
    COLLML_OPTION_FRACTIONS, /* one for each material */
    /* These are for adapters, and are not in the log. */
    COLLML_OPTION_FRAGMENT_PREFIX = COLLML_OPTION_FRACTIONS + COLLML_MATERIALS,
    COLLML_OPTION_PASSIVE_FRAGMENTS,
    COLLML_OPTION_BACKWARD,
    COLLML_OPTION_FINGERPRINT,
    COLLML_OPTION_NEXT_FRAGMENT, /* the state has it among the counts */
    COLLML_OPTION_OWN, /* for users again: one for each of the default model's own inputs */
    COLLML_OPTIONS = COLLML_OPTION_OWN + COLLML_MAX_OWN
};

enum {
    COLLML_OPTION_LENGTH = 64
};

typedef struct collml_options {
    char text[COLLML_OPTIONS][COLLML_OPTION_LENGTH];
    double value[COLLML_OPTIONS]; /* a number, or the index of a choice; 0 if not `given` */
    int given[COLLML_OPTIONS];    /* 0 for the text "none" */
} collml_options;

/* Returns 0 if memory ran out. */
int collml_options_reset(collml_run *run);

static inline int is_for_users(int which) {
    return which < COLLML_OPTION_FRAGMENT_PREFIX || which >= COLLML_OPTION_OWN;
}

static inline double option_or(const collml_options *options, int which, double otherwise) {
    return options->given[which] ? options->value[which] : otherwise;
}

#endif
