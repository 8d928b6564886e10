/* Masses are in target masses, lengths in target radii, and G = 1. */
#include "physics/gabriel.h"

#include "physics/radius.h"

#include <math.h>

collml_gabriel_result collml_gabriel_at_density_ratio(const collml_gabriel_constants *constants,
                                                      const collml_impact *impact,
                                                      double density_ratio) {
    const double gamma = impact->mass_ratio;
    const double angle = impact->angle_deg;
    const double radius = cbrt(gamma / density_ratio);
    const double mutual = gamma / (1 + radius);
    const double binding = 0.6 * (1 + gamma * gamma / radius) + mutual;
    const double kinetic = impact->v_ratio * impact->v_ratio * mutual;
    const double disruption = constants->energy_scale * pow(gamma, constants->energy_ratio_power) *
                                  pow(angle, constants->energy_angle_power) +
                              constants->energy_base;
    const double lost = smaller(kinetic / (disruption * binding), 1);

    const double beyond =
        angle - (constants->runner_angle - constants->runner_angle_slope * log10(gamma));
    collml_gabriel_result result;
    result.hit_and_run = beyond > 0 && (impact->v_ratio - constants->runner_speed) * angle >
                                           constants->runner_speed_scale;
    const double jump =
        result.hit_and_run ? larger(1 - 1 / (gamma * (beyond + constants->jump_offset)), 0) : 0;
    result.xi = (1 - jump) * (1 - lost) - lost / gamma;
    result.second = jump * (1 - lost);
    return result;
}

collml_gabriel_result collml_gabriel(const collml_gabriel_constants *constants,
                                     const collml_impact *impact) {
    const double density_ratio = collml_bulk_density(impact->m_target * impact->mass_ratio) /
                                 collml_bulk_density(impact->m_target);
    return collml_gabriel_at_density_ratio(constants, impact, density_ratio);
}
