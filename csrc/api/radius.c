/* The public mass-radius relation. */
#include "physics/radius.h"
#include "api/checks.h"
#include "api/resolve.h"

#include <math.h>

/* In Earth masses: the heaviest bodies of the fit. */
#define HEAVIEST_FITTED 20

int collml_radius(double mass, double core, double water, double *radius) {
    if (!radius) {
        return COLLML_NULL_POINTER;
    }
    *radius = NAN;
    if (!within(mass, 0, LARGEST_MAGNITUDE) || (mass > 0 && mass < SMALLEST_MAGNITUDE)) {
        return COLLML_BAD_MASS;
    }
    if (!within(core, 0, 1)) {
        return COLLML_BAD_CORE;
    }
    if (!within(water, 0, smaller(1 + FRACTION_SLACK - core, 1))) {
        return COLLML_BAD_WATER;
    }
    const double fractions[COLLML_MATERIALS] = {
        [COLLML_MATERIAL_CORE] = core, [COLLML_MATERIAL_WATER] = water};
    *radius = collml_relation_radius(&collml_fitted_radius, mass, fractions);
    return mass > HEAVIEST_FITTED ? COLLML_EXTRAPOLATED : COLLML_OK;
}

int collml_radius_batch(size_t count, const double *mass, const double *core, const double *water,
                        double *radius) {
    if (count > 0 && !(mass && core && water && radius)) {
        return COLLML_NULL_POINTER;
    }
    int overall = COLLML_OK;
    for (size_t i = 0; i < count; i++) {
        overall = worse_status(overall, collml_radius(mass[i], core[i], water[i], &radius[i]));
    }
    return overall;
}
