/* A run's beginning, end and errors. */
#include "run/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

double collml_au_in(int units) {
    if (units == COLLML_UNITS_SI || units == COLLML_UNITS_CGS) {
        return units == COLLML_UNITS_SI ? COLLML_AU_M : 100 * COLLML_AU_M;
    }
    return units >= COLLML_UNITS_AU_DAY && units <= COLLML_UNITS_AU_G1;
}

int collml_run_create(const char *host, double G, double earth_mass, double au, collml_run **run) {
    if (run) {
        *run = NULL;
    }
    if (!run || !host) {
        return COLLML_NULL_POINTER;
    }
    if (!within(G, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) ||
        !within(earth_mass, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) ||
        !within(au, 0, LARGEST_MAGNITUDE) || (au > 0 && au < SMALLEST_MAGNITUDE)) {
        return COLLML_BAD_UNITS;
    }
    collml_run *made = calloc(1, sizeof *made);
    if (!made) {
        return COLLML_NO_MEMORY;
    }
    snprintf(made->host, sizeof made->host, "%s", host);
    made->books.G = G;
    made->books.earth_mass = earth_mass;
    made->books.au = au;
    if (!collml_options_reset(made)) {
        collml_run_free(&made);
    }
    *run = made;
    return made ? COLLML_OK : COLLML_NO_MEMORY;
}

void collml_run_free(collml_run **run) {
    if (!run || !*run) {
        return;
    }
    collml_run *old = *run;
    for (size_t i = 0; i < old->count; i++) {
        collml_member_free(old->members[i]);
    }
    free(old->members);
    free(old->buckets);
    free(old->log_path);
    free(old->unlogged.data);
    free(old->lines.data);
    free(old->event.data);
    free(old->answer.data);
    free(old);
    *run = NULL;
}

const char *collml_run_error(const collml_run *run) {
    return run ? run->error : collml_status_message(COLLML_NULL_POINTER);
}

int collml_run_fail(collml_run *run, int status, const char *format, ...) {
    if (run) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(run->error, sizeof run->error, format, arguments);
        va_end(arguments);
    }
    return status;
}

int collml_run_refuse(collml_run *run, int status) {
    return collml_run_fail(run, status, "%s", collml_status_message(status));
}

double collml_run_time(const collml_run *run) {
    return run ? run->books.time : NAN;
}

const collml_model_entry *collml_run_model(const collml_run *run) {
    const int model = (int)run->options.value[COLLML_OPTION_MODEL];
    return model == COLLML_MODEL_DEFAULT && run->foreign_model.evaluate ? &run->foreign_model
                                                                        : collml_model_find(model);
}

void collml_run_changed(collml_run *run, collml_member *member) {
    if (run->on_change) {
        run->on_change(run->adapter, member);
    }
}

char *collml_copy_string(const char *string) {
    const size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}
