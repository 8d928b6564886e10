#include "run/run.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>

enum kind {
    NUMBER,
    WHOLE_NUMBER,
    CHOICE,
    MODEL,
    WORD
};

typedef struct option {
    const char *name;
    const char *initial; /* "none" also means that it may be left out */
    enum kind kind;
    double low, high;
    const char *allowed; /* in words */
    const char *choices[2];
} option;

#define YES_OR_NO                                                                                  \
    CHOICE, 0, 0, "yes or no", {                                                                   \
        "no", "yes"                                                                                \
    }
#define FRACTION                                                                                   \
    NUMBER, 0, 1, "from 0 to 1", {                                                                 \
        0                                                                                          \
    }
#define EARTH_MASSES                                                                               \
    NUMBER, SMALLEST_MAGNITUDE, HUGE_VAL, "above 0 Earth masses", {                                \
        0                                                                                          \
    }
#define COUNT                                                                                      \
    WHOLE_NUMBER, 1, 2e9, "a whole number from 1 to 2e9", {                                        \
        0                                                                                          \
    }

/* clang-format off */
static const option table[COLLML_OPTION_OWN] = {
    [COLLML_OPTION_MODEL] = {"model", "default", MODEL, 0, 0, "a built-in model's name", {0}},
    [COLLML_OPTION_DEBRIS] =
        {"debris", "fragments", CHOICE, 0, 0, "fragments or remove", {"fragments", "remove"}},
    [COLLML_OPTION_DUST] = {"dust", "0", FRACTION},
    [COLLML_OPTION_MIN_FRAGMENT_MASS] = {"min_fragment_mass", "none", EARTH_MASSES},
    [COLLML_OPTION_MAX_FRAGMENTS] = {"max_fragments", "10", COUNT},
    [COLLML_OPTION_MAX_BODIES] = {"max_bodies", "none", COUNT},
    [COLLML_OPTION_GIANT_MASS] = {"giant_mass", "30", EARTH_MASSES},
    [COLLML_OPTION_INFLATION] = {"inflation", "none", NUMBER, 1, 1e6, "from 1 to 1e6", {0}},
    [COLLML_OPTION_RADIUS_EXPONENT] =
        {"radius_exponent", "none", NUMBER, 0.25, 0.5, "from 0.25 to 0.5", {0}},
    [COLLML_OPTION_SEED] =
        {"seed", "none", WHOLE_NUMBER, -1e63, 1e63, "a whole number", {0}},
    [COLLML_OPTION_FRAGMENT_PREFIX] = {"fragment_prefix", "collml-", WORD, 0, 0, "one word", {0}},
    [COLLML_OPTION_PASSIVE_FRAGMENTS] = {"passive_fragments", "no", YES_OR_NO},
    [COLLML_OPTION_BACKWARD] = {"backward", "no", YES_OR_NO},
    [COLLML_OPTION_FINGERPRINT] = {"fingerprint", "none", WORD, 0, 0, "one word", {0}},
    [COLLML_OPTION_NEXT_FRAGMENT] = {"next_fragment", "1", COUNT},
};
/* clang-format on */

static int material_of(int which) {
    return which >= COLLML_OPTION_FRACTIONS && which < COLLML_OPTION_FRAGMENT_PREFIX
               ? which - COLLML_OPTION_FRACTIONS
               : -1;
}

static option option_at(int which) {
    if (which >= COLLML_OPTION_OWN) {
        const int input = COLLML_IN_OWN + which - COLLML_OPTION_OWN;
        const char *name = collml_input_name(COLLML_MODEL_DEFAULT, input);
        return (option){name, "none", NUMBER, -DBL_MAX, DBL_MAX, "a finite number", {0}};
    }
    const int material = material_of(which);
    return material < 0 ? table[which] : (option){collml_materials[material].name, "", FRACTION};
}

const char *collml_run_option_name(int index) {
    return index >= 0 && index < COLLML_OPTIONS ? option_at(index).name : NULL;
}

/* -1, with the run's error set, if there is no such option. */
static int index_of(collml_run *run, const char *name) {
    char names[400] = "";
    for (int which = 0; collml_run_option_name(which); which++) {
        if (strcmp(name, option_at(which).name) == 0) {
            return which;
        }
        const size_t used = strlen(names);
        if (is_for_users(which)) {
            snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                     option_at(which).name);
        }
    }
    collml_run_fail(run, COLLML_BAD_OPTION, "there is no option '%.60s'; there are %s", name,
                    names);
    return -1;
}

static int parse(const option *row, const char *text, double *value) {
    switch (row->kind) {
    case NUMBER:
    case WHOLE_NUMBER:
        return collml_parse_number(text, value) && within(*value, row->low, row->high) &&
               (row->kind == NUMBER || *value == floor(*value));
    case CHOICE:
        *value = strcmp(text, row->choices[1]) == 0;
        return *value == 1 || strcmp(text, row->choices[0]) == 0;
    case MODEL:
        *value = collml_model_from_name(text);
        return *value >= 0;
    case WORD:
        break;
    }
    while (*text > ' ' && *text <= '~') {
        text++;
    }
    return *text == '\0';
}

/* A default composition reaches the bodies that have neither their own nor a place in the log. */
static void spread_fraction(collml_run *run, int material, double fraction) {
    for (size_t i = 0; i < run->count; i++) {
        collml_member *member = run->members[i];
        if (!member->booked && !(member->described >> material & 1U)) {
            member->body[collml_materials[material].field] = fraction;
        }
    }
}

static int set(collml_run *run, int which, const char *given) {
    const option row = option_at(which);
    char text[COLLML_OPTION_LENGTH] = "";
    const size_t length = strlen(given);
    snprintf(text, sizeof text, "%s", given);
    for (char *c = text; *c && row.kind != WORD; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    const int none = strcmp(text, "none") == 0 && strcmp(row.initial, "none") == 0;
    double value = 0;
    if (length >= sizeof text || !(none || parse(&row, text, &value))) {
        return collml_run_fail(run, COLLML_BAD_OPTION, "%s must be %s; got '%.60s'", row.name,
                               row.allowed, given);
    }
    memcpy(run->options.text[which], text, sizeof text);
    run->options.value[which] = value;
    run->options.given[which] = !none;
    if (which == COLLML_OPTION_NEXT_FRAGMENT) {
        run->books.next_fragment = value;
    } else if (material_of(which) >= 0) {
        spread_fraction(run, material_of(which), value);
    }
    return COLLML_OK;
}

int collml_options_reset(collml_run *run) {
    int complete = 1;
    for (int which = 0; which < COLLML_OPTIONS; which++) {
        collml_text_clear(&run->answer);
        if (material_of(which) < 0) {
            collml_text_put(&run->answer, option_at(which).initial);
        } else {
            collml_text_number(&run->answer, collml_materials[material_of(which)].fraction);
        }
        if (!run->answer.failed) {
            set(run, which, run->answer.data);
        }
        complete &= !run->answer.failed;
    }
    return complete;
}

int collml_run_set_option(collml_run *run, const char *option, const char *value) {
    if (!run || !option || !value) {
        return collml_run_fail(run, COLLML_NULL_POINTER, "an option and a value are needed");
    }
    const int which = index_of(run, option);
    if (which < 0) {
        return COLLML_BAD_OPTION;
    }
    const int status = set(run, which, value);
    if (status == COLLML_OK && which == COLLML_OPTION_MODEL) {
        set(run, COLLML_OPTION_FINGERPRINT, "none"); /* naming a model accepts it as it is now */
    }
    if (status == COLLML_OK) {
        collml_run_changed(run, NULL);
    }
    return status;
}

const char *collml_run_option(collml_run *run, const char *option) {
    const int which = run && option ? index_of(run, option) : -1;
    if (which == COLLML_OPTION_NEXT_FRAGMENT) {
        snprintf(run->options.text[which], COLLML_OPTION_LENGTH, "%.0f", run->books.next_fragment);
    }
    return which < 0 ? NULL : run->options.text[which];
}
