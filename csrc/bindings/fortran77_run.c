/* The run layer, for Fortran 77. A handle is an integer*8. Indices count from 1. Text loses its
 * trailing blanks on the way in, and is padded with blanks on the way out. */
#include "bindings/fortran77.h"

#include <stdlib.h>

typedef collml_run *const *handle;

/* A terminated copy for the caller to free, or NULL, which every function below refuses. */
static char *read_text(const char *text, size_t length) {
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* A name or value that was cut short would be another one, so that is an error. */
static int write_whole(const char *text, int if_missing, char *to, size_t length) {
    const int status = !text ? if_missing : strlen(text) > length ? COLLML_BAD_SIZE : COLLML_OK;
    write_text(status == COLLML_OK ? text : NULL, to, length);
    return status;
}

static int write_long(const char *text, char *to, size_t length, int *needed) {
    *needed = text ? (int)strlen(text) : 0;
    return write_whole(text, COLLML_NO_MEMORY, to, length);
}

static int from_zero(int index) {
    return index > 0 ? index - 1 : -1;
}

static int with_text(int (*function)(collml_run *, const char *), handle run, const char *text,
                     size_t length) {
    char *copy = read_text(text, length);
    const int status = copy ? function(*run, copy) : COLLML_NO_MEMORY;
    free(copy);
    return status;
}

static int log_unless_blank(collml_run *run, const char *path) {
    return collml_run_log_to(run, *path ? path : NULL);
}

COLLML_API void collml_run_create_(const char *host, const double *G, const double *earth_mass,
                                   const double *au, collml_run **run, int *ierr, size_t length) {
    char *name = read_text(host, length);
    *ierr = collml_run_create(name, *G, *earth_mass, *au, run);
    free(name);
}

COLLML_API void collml_run_free_(collml_run **run) {
    collml_run_free(run);
}

COLLML_API void collml_run_error_(handle run, char *text, size_t length) {
    write_text(collml_run_error(*run), text, length);
}

COLLML_API void collml_run_set_option_(handle run, const char *option, const char *value, int *ierr,
                                       size_t option_length, size_t value_length) {
    char *name = read_text(option, option_length);
    char *text = read_text(value, value_length);
    *ierr = collml_run_set_option(*run, name, text);
    free(name);
    free(text);
}

COLLML_API void collml_run_option_(handle run, const char *option, char *value, int *ierr,
                                   size_t option_length, size_t value_length) {
    char *name = read_text(option, option_length);
    *ierr = write_whole(collml_run_option(*run, name), COLLML_BAD_OPTION, value, value_length);
    free(name);
}

COLLML_API void collml_run_option_name_(const int *index, char *name, size_t length) {
    write_text(collml_run_option_name(from_zero(*index)), name, length);
}

COLLML_API void collml_run_log_to_(handle run, const char *path, int *ierr, size_t length) {
    *ierr = with_text(log_unless_blank, run, path, length);
}

COLLML_API void collml_run_start_(handle run, const double *time, int *ierr) {
    *ierr = collml_run_start(*run, *time);
}

COLLML_API void collml_run_put_(handle run, const double *time, const char *name, const int *role,
                                const double *body, int *ierr, size_t length) {
    char *text = read_text(name, length);
    *ierr = collml_run_put(*run, *time, text, *role, body);
    free(text);
}

COLLML_API void collml_run_describe_(handle run, const char *name, const int *first,
                                     const int *count, const double *values, int *ierr,
                                     size_t length) {
    char *text = read_text(name, length);
    *ierr = collml_run_describe(*run, text, from_zero(*first), *count, values);
    free(text);
}

COLLML_API void collml_run_body_(handle run, const char *name, const int *fields, double *body,
                                 int *ierr, size_t length) {
    char *text = read_text(name, length);
    *ierr = collml_run_body(*run, text, *fields, body);
    free(text);
}

COLLML_API void collml_run_body_count_(handle run, int *count) {
    *count = collml_run_body_count(*run);
}

COLLML_API void collml_run_body_name_(handle run, const int *index, char *name, int *ierr,
                                      size_t length) {
    *ierr =
        write_whole(collml_run_body_name(*run, from_zero(*index)), COLLML_BAD_NAME, name, length);
}

COLLML_API void collml_run_remove_(handle run, const double *time, const char *name,
                                   const int *fate, int *ierr, size_t length) {
    char *text = read_text(name, length);
    *ierr = collml_run_remove(*run, *time, text, *fate);
    free(text);
}

COLLML_API void collml_run_collide_(handle run, const double *time, const char *a, const char *b,
                                    const int *room, const int *confirmed, int *count, int *ierr,
                                    size_t a_length, size_t b_length) {
    char *first = read_text(a, a_length);
    char *second = read_text(b, b_length);
    *ierr = collml_run_collide(*run, *time, first, second, *room, *confirmed, count);
    free(first);
    free(second);
}

COLLML_API void collml_run_product_(handle run, const int *index, char *name, int *role,
                                    const int *fields, double *body, int *ierr, size_t length) {
    const char *text = NULL;
    const int status = collml_run_product(*run, from_zero(*index), &text, role, *fields, body);
    *ierr = write_whole(status < 0 ? NULL : text, status, name, length);
}

COLLML_API void collml_run_event_(handle run, char *text, int *needed, int *ierr, size_t length) {
    *ierr = write_long(collml_run_event(*run), text, length, needed);
}

COLLML_API void collml_run_ledger_(handle run, const int *account, const int *entries,
                                   double *totals, int *ierr) {
    *ierr = collml_run_ledger(*run, *account, *entries, totals);
}

COLLML_API void collml_run_counts_(handle run, int *collisions, int *extrapolated, int *ierr) {
    *ierr = collml_run_counts(*run, collisions, extrapolated);
}

COLLML_API void collml_run_time_(handle run, double *time) {
    *time = collml_run_time(*run);
}

COLLML_API void collml_run_state_(handle run, char *text, int *needed, int *ierr, size_t length) {
    *ierr = write_long(collml_run_state(*run), text, length, needed);
}

COLLML_API void collml_run_restore_(handle run, const char *state, int *ierr, size_t length) {
    *ierr = with_text(collml_run_restore, run, state, length);
}

COLLML_API void collml_run_save_(handle run, const char *path, int *ierr, size_t length) {
    *ierr = with_text(collml_run_save, run, path, length);
}

COLLML_API void collml_run_load_(handle run, const char *path, int *ierr, size_t length) {
    *ierr = with_text(collml_run_load, run, path, length);
}

COLLML_API void collml_run_configure_(handle run, const char *path, const int *restarted,
                                      char *message, int *ierr, size_t path_length,
                                      size_t message_length) {
    char cause[COLLML_MESSAGE_SIZE];
    char *text = read_text(path, path_length);
    *ierr = collml_run_configure(*run, text, *restarted, cause, sizeof cause);
    free(text);
    write_text(cause, message, message_length);
}

COLLML_API void collml_au_in_(const int *units, double *au) {
    *au = collml_au_in(*units);
}
