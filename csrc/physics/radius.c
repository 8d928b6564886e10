#include "physics/radius.h"

#include "collml.h"

#include <math.h>

/* The SPH bodies of Reufer 2011 and Gabriel et al. 2020, as tabulated by collresolve. */
static const struct {
    double mass, density;
} nodes[] = {{0.001, 3101.7}, {0.002, 3116.8}, {0.0035, 3134.8}, {0.005, 3149.9}, {0.007, 3168.8},
             {0.009, 3185.0}, {0.01, 3192.8},  {0.02, 3258.2},   {0.035, 3334.4}, {0.05, 3398.6},
             {0.07, 3468.8},  {0.09, 3530.3},  {0.1, 3560.5},    {0.2, 3875.8},   {0.35, 4294.2},
             {0.5, 4570.2},   {0.7, 4834.1},   {0.9, 5041.7},    {1.0, 5125.1}};

/* Linear in ln(mass) between nodes, constant below the first, extrapolated above the last. */
double collml_bulk_density(double mass) {
    const int last = (int)(sizeof nodes / sizeof nodes[0]) - 1;
    if (mass <= nodes[0].mass) {
        return nodes[0].density;
    }
    int upper = 1;
    while (upper < last && nodes[upper].mass < mass) {
        upper++;
    }
    const int lower = upper - 1;
    const double along = log(mass / nodes[lower].mass) / log(nodes[upper].mass / nodes[lower].mass);
    return nodes[lower].density + along * (nodes[upper].density - nodes[lower].density);
}

double collml_relation_radius(const collml_radius_constants *constants, double mass,
                              const double *fractions) {
    const double volume = constants->rock +
                          (constants->iron - constants->rock) * fractions[COLLML_MATERIAL_CORE] +
                          (constants->water - constants->rock) * fractions[COLLML_MATERIAL_WATER];
    return cbrt(mass * volume * pow(1 + mass / constants->soft, -constants->stiffening));
}
