/* The log, whose format docs/log.md describes. Records gather in run->lines between
 * collml_log_begin and collml_log_commit, and reach the file together or not at all. */
#ifndef COLLML_RUN_LOG_H
#define COLLML_RUN_LOG_H

#include "run/run.h"

/* ---- log.c: the file ---- */

/* Also writes whatever heading and bodies the file still lacks. */
int collml_log_begin(collml_run *run, double time);

/* Appends the gathered records, and empties run->lines for more. */
int collml_log_commit(collml_run *run);

/* ---- records.c: the lines ---- */

void collml_record_heading(collml_run *run, double time);
void collml_record_body(collml_run *run, double time, const collml_member *member,
                        const collml_member *central);
void collml_record_change(collml_run *run, double time, const char *name, const double *body);
void collml_record_rename(collml_run *run, double time, const char *from, const char *to);
void collml_record_removal(collml_run *run, double time, int fate, const collml_member *member);

/* A resolved collision that has yet to be applied. */
typedef struct collml_event {
    double time;
    int model, regime, extrapolated;
    double v_ratio, angle_deg, speed, xi, xi_sigma, p_runner;
    double predicted[3];      /* the model's largest remnant, second remnant and debris */
    collml_member *before[2]; /* target and impactor */
    int remnants, count;      /* of `after`, where the fragments follow the remnants */
    collml_member *after[COLLML_MOST_PRODUCTS];
    double energy_change;     /* of all bodies in the run */
    collml_totals dust, lost; /* `lost` is before less after, so it includes the dust */
} collml_event;

void collml_record_collision(collml_run *run, const collml_event *event);

#endif
