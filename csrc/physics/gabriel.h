/* The form of the scaling law in a 2018 draft of Gabriel et al. 2020. The published constants are
 * not used: training fits its own. docs/scaling-laws.md has the equations. */
#ifndef COLLML_PHYSICS_GABRIEL_H
#define COLLML_PHYSICS_GABRIEL_H

#include "physics/impact.h"

/* Angles are in degrees. jump_offset, energy_scale and energy_base must be positive. */
typedef struct collml_gabriel_constants {
    double runner_angle, runner_angle_slope; /* smallest angle of a hit-and-run */
    double runner_speed_scale, runner_speed; /* its smallest speed */
    double jump_offset;
    double energy_scale, energy_ratio_power, energy_angle_power, energy_base;
} collml_gabriel_constants;

typedef struct collml_gabriel_result {
    double xi;
    double second; /* the runner over the impactor's mass */
    int hit_and_run;
} collml_gabriel_result;

/* For a bounded impact; density_ratio is the impactor's over the target's. */
collml_gabriel_result collml_gabriel_at_density_ratio(const collml_gabriel_constants *constants,
                                                      const collml_impact *impact,
                                                      double density_ratio);

/* The same with the densities of collml_bulk_density. */
collml_gabriel_result collml_gabriel(const collml_gabriel_constants *constants,
                                     const collml_impact *impact);

#endif
