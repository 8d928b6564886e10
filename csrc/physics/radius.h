#ifndef COLLML_PHYSICS_RADIUS_H
#define COLLML_PHYSICS_RADIUS_H

/* Bulk density (kg/m^3) of a body of 30% iron and 70% quartz; mass in Earth masses. */
double collml_bulk_density(double mass);

/* The mass-radius relation is R^3 = M V / (1 + M / soft)^stiffening in Earth units, where V is the
 * mean of the materials' uncompressed volumes. */
typedef struct collml_radius_constants {
    double rock, iron, water; /* those volumes, over the Earth's per unit of mass */
    double soft, stiffening;
} collml_radius_constants;

extern const collml_radius_constants collml_fitted_radius;

/* `fractions` has the mass fraction of each enum collml_material. */
double collml_relation_radius(const collml_radius_constants *constants, double mass,
                              const double *fractions);

#endif
