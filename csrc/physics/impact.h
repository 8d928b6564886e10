/* A collision as the models see it, and the constants that they share. */
#ifndef COLLML_PHYSICS_IMPACT_H
#define COLLML_PHYSICS_IMPACT_H

#include "generated/quantities.h"

#define COLLML_PI 3.14159265358979323846
#define COLLML_G_SI 6.6743e-11         /* m^3 / (kg s^2), CODATA 2018 */
#define COLLML_EARTH_MASS_KG 5.9722e24 /* IAU 2009 */

/* A second remnant of at least this share of the impactor's mass is a runner. */
#define COLLML_RUNNER_SHARE 0.1

/* A collml_impact seen as an array: enum collml_input, and then a model's own inputs. */
enum {
    COLLML_IMPACT_VALUES = COLLML_INPUTS + COLLML_MAX_OWN
};

static inline double *impact_slot(collml_impact *impact, int index) {
    return (double *)((char *)impact + (size_t)index * sizeof(double));
}

static inline double impact_value(const collml_impact *impact, int index) {
    return *(const double *)((const char *)impact + (size_t)index * sizeof(double));
}

/* A material's mass fraction in the target (body 0) or the impactor (1). */
static inline double impact_fraction(const collml_impact *impact, int material, int body) {
    return impact_value(impact, collml_materials[material].input + body);
}

/* Unlike fmin and fmax, these compile to one instruction. Arguments are never NaN. */
static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return smaller(larger(value, low), high);
}

/* Holds an impact to a range where no power of its numbers overflows or vanishes. Outcomes have
 * long reached their limits at these bounds. */
static inline collml_impact impact_bounded(collml_impact impact) {
    impact.m_target = clamp(impact.m_target, 1e-20, 1e10);
    impact.mass_ratio = larger(impact.mass_ratio, 1e-15);
    impact.v_ratio = clamp(impact.v_ratio, 1e-6, 1e6);
    return impact;
}

#endif
