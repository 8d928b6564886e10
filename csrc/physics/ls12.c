/* Masses are in target masses, lengths in target radii, and G = 1, so the absolute mass enters
 * through the densities alone. Equation numbers are the paper's. */
#include "physics/ls12.h"

#include "physics/radius.h"

#include <math.h>

#define C_STAR 1.9
#define MU_BAR 0.36
#define REFERENCE_DENSITY 1000.0 /* kg/m^3 */
#define SUPER_CATASTROPHIC 1.8
#define SECOND_SHARE (1.0 / 38) /* of the mass outside the largest remnant, eq. 37 */

typedef struct geometry {
    double mass_ratio, impactor_radius, overlap, escape_squared, speed_squared, target_density;
    int grazing; /* the impactor's centre misses the target, eq. 6 */
} geometry;

/* Q_R over the head-on disruption energy: eqs. 1, 23 and 28. */
static double head_on_energy_ratio(const geometry *pair, double struck, double striker) {
    const double total = struck + striker;
    const double reduced = struck * striker / total;
    const double equal_masses =
        0.6 * C_STAR * cbrt(total * total * REFERENCE_DENSITY / pair->target_density);
    const double unequal = pow(total / (4 * reduced), 2 / (3 * MU_BAR) - 1);
    return reduced * pair->speed_squared / (2 * total) / (equal_masses * unequal);
}

/* Share of the total mass that leaves the largest remnant: eqs. 5 and 44. */
static double lost_share(double energy_ratio) {
    if (energy_ratio <= SUPER_CATASTROPHIC) {
        return energy_ratio / 2;
    }
    return 1 - 0.1 * pow(energy_ratio / SUPER_CATASTROPHIC, -1.5);
}

/* What is left of the impactor when the overlapped slab of the target hits it: eqs. 46 to 52. */
static double runner_share(const geometry *pair) {
    const double radius = pair->impactor_radius;
    const double arc = 2 * acos(clamp(pair->overlap / radius - 1, -1, 1));
    const double area = radius * radius * (COLLML_PI - (arc - sin(arc)) / 2);
    const double length = 2 * sqrt(larger(pair->overlap * (1 - pair->overlap / 4), 0));
    const double slab = 3 / (4 * COLLML_PI) * area * length;
    if (slab <= 0) {
        return 1;
    }
    const double kept = 1 - lost_share(head_on_energy_ratio(pair, pair->mass_ratio, slab));
    return smaller(1, (1 + slab / pair->mass_ratio) * kept);
}

static geometry geometry_of(const collml_impact *impact, double target_density,
                            double impactor_density) {
    geometry pair;
    pair.mass_ratio = impact->mass_ratio;
    pair.target_density = target_density;
    pair.impactor_radius = cbrt(pair.mass_ratio * target_density / impactor_density);
    const double contact = 1 + pair.impactor_radius;
    const double b = sin(impact->angle_deg * (COLLML_PI / 180));
    pair.overlap = smaller(contact * (1 - b), 2 * pair.impactor_radius);
    pair.grazing = b * contact > 1;
    pair.escape_squared = 2 * (1 + pair.mass_ratio) / contact;
    pair.speed_squared = impact->v_ratio * impact->v_ratio * pair.escape_squared;
    return pair;
}

collml_ls12_result collml_ls12_at_densities(const collml_impact *impact, double target_density,
                                            double impactor_density) {
    const double gamma = impact->mass_ratio;
    const double total = 1 + gamma;
    const geometry pair = geometry_of(impact, target_density, impactor_density);

    collml_ls12_result result;
    const double depth = pair.overlap / pair.impactor_radius;
    result.interacting = depth * depth * (3 - depth) / 4;
    const double involved = 1 + result.interacting * gamma;
    result.merging_v = sqrt(2 * cbrt(involved * involved) / pair.escape_squared);
    const double oblique = pow(result.interacting * total / involved, 2 - 1.5 * MU_BAR);
    result.energy_ratio = head_on_energy_ratio(&pair, 1, gamma) * oblique;

    const double lost = lost_share(result.energy_ratio) * total / gamma;
    result.xi = 1 - lost;
    result.second = smaller(lost * SECOND_SHARE, total / gamma - lost);
    if (impact->v_ratio < result.merging_v) {
        result.regime = COLLML_LS12_MERGING;
        result.xi = 1;
        result.second = 0;
    } else if (result.energy_ratio > SUPER_CATASTROPHIC) {
        result.regime = COLLML_LS12_SUPER_CATASTROPHIC;
    } else if (result.xi < 0) {
        result.regime = COLLML_LS12_EROSION;
    } else if (!pair.grazing) {
        result.regime = COLLML_LS12_PARTIAL_ACCRETION;
    } else {
        result.regime = COLLML_LS12_HIT_AND_RUN;
        result.xi = 0;
        result.second = runner_share(&pair);
    }
    return result;
}

collml_ls12_result collml_ls12(const collml_impact *impact) {
    return collml_ls12_at_densities(impact, collml_bulk_density(impact->m_target),
                                    collml_bulk_density(impact->m_target * impact->mass_ratio));
}

double collml_ls12_second_given_xi(const collml_impact *impact, double xi) {
    const geometry pair = geometry_of(impact, collml_bulk_density(impact->m_target),
                                      collml_bulk_density(impact->m_target * impact->mass_ratio));
    return pair.grazing ? runner_share(&pair) : (1 - xi) * SECOND_SHARE;
}
