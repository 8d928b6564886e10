/* The scaling law of Leinhardt & Stewart 2012 (ApJ 745, 79). */
#ifndef COLLML_PHYSICS_LS12_H
#define COLLML_PHYSICS_LS12_H

#include "physics/impact.h"

enum collml_ls12_regime {
    COLLML_LS12_MERGING,
    COLLML_LS12_PARTIAL_ACCRETION,
    COLLML_LS12_HIT_AND_RUN,
    COLLML_LS12_EROSION,
    COLLML_LS12_SUPER_CATASTROPHIC
};

typedef struct collml_ls12_result {
    double interacting;  /* share of the impactor that overlaps the target, eq. 11 */
    double merging_v;    /* V'_esc over v_esc, eq. 55 */
    double energy_ratio; /* Q_R over Q'*_RD */
    double xi;
    double second; /* second remnant over the impactor's mass */
    int regime;    /* enum collml_ls12_regime */
} collml_ls12_result;

/* For a bounded impact; densities in kg/m^3. */
collml_ls12_result collml_ls12_at_densities(const collml_impact *impact, double target_density,
                                            double impactor_density);

/* The same with the densities of collml_bulk_density. */
collml_ls12_result collml_ls12(const collml_impact *impact);

/* The second remnant, in impactor masses, for a largest remnant that another model predicted:
 * the runner of a grazing impact, else eq. 37. It may exceed the mass that is left. */
double collml_ls12_second_given_xi(const collml_impact *impact, double xi);

#endif
