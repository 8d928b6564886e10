/* Resolving, for the library's other entry points. */
#ifndef COLLML_API_RESOLVE_H
#define COLLML_API_RESOLVE_H

#include "resolve/resolve.h"

/* A general array starts with the doubles of its frozen struct. */
enum {
    FROZEN_FIELDS = sizeof(collml_body) / sizeof(double),
    FROZEN_SETTINGS = COLLML_SETTING_CONFIRMED + 1,
    FROZEN_RESULTS = COLLML_RESULT_STATUS + 1
};

/* Checks the first `count` settings and gives the others their defaults. */
int collml_read_rules(int count, const double *settings, collml_rules *rules);

/* The arrays of collml_resolve_batch. */
typedef struct collml_pairs {
    size_t count;
    int fields, result_count;
    const double *a, *b, *draws;
    double *bodies, *results;
    const double
        *masses; /* NULL, or each pair's largest and second remnant in place of the model's */
} collml_pairs;

int collml_resolve_pairs(const collml_rules *rules, const collml_pairs *pairs);

/* collml_resolve_general, asking `entry` in place of the setting's model unless it is NULL. */
int collml_resolve_by(const collml_model_entry *entry, int setting_count, const double *settings,
                      int fields, const double *a, const double *b, double draw, double *bodies,
                      int result_count, double *results);

/* collml_fragment_general, once its settings, sizes and pointers have been checked. */
int collml_split_debris(const collml_rules *rules, int fields, const double *bodies,
                        int result_count, const double *results, int max_count, double *fragments,
                        int *count);

#endif
