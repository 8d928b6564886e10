/* Turns a model's dimensionless answer into an outcome that conserves mass and iron. */
#ifndef COLLML_MODELS_OUTCOME_H
#define COLLML_MODELS_OUTCOME_H

#include "models/model.h"

static inline int regime_of_xi(double xi) {
    return (xi <= 0.95) + (xi <= 0.1) + (xi < -0.1);
}

/* Sets xi, the masses and the core fractions, each held to what is possible.
 *
 * `second` is in impactor masses. Mass that changes hands carries its source's composition; the
 * shifts then add to the core fractions, as far as the iron and rock in the other bodies allow. */
static inline void balance_outcome(const collml_impact *impact, double xi, double second,
                                   double largest_shift, double second_shift, collml_outcome *out) {
    /* Masses here are in impactor masses. Those under `tiny` have no meaningful composition. */
    const double tiny = 1e-100;
    const double target = 1 / larger(impact->mass_ratio, tiny);
    xi = clamp(xi, -target, 1);
    const double largest = target + xi;
    const double rest = 1 - xi;
    second = clamp(second, 0, smaller(rest, largest));

    const double m_impactor = impact->m_target * impact->mass_ratio;
    out->xi = xi;
    out->m_largest = larger(impact->m_target + xi * m_impactor, 0);
    out->m_second = smaller(second * m_impactor, out->m_largest);
    out->m_debris = (rest - second) * m_impactor;

    const double contrast = impact->core_impactor - impact->core_target;
    const double accreted = larger(xi, 0);
    const double mixed = impact->core_target + contrast * (accreted / (target + accreted));
    const double spare =
        impact->core_impactor * (1 - accreted) + impact->core_target * (accreted - xi);
    const double per_largest = 1 / (largest + tiny);
    largest_shift = clamp(largest_shift, (spare - rest) * per_largest, spare * per_largest);
    largest_shift = clamp(largest_shift, -mixed, 1 - mixed);
    out->core_largest = clamp(mixed + largest_shift, 0, 1);

    const double iron = spare - largest_shift * largest;
    const double per_second = 1 / (second + tiny);
    const double core = clamp(impact->core_impactor + second_shift,
                              (iron - (rest - second)) * per_second, iron * per_second);
    out->core_second = second > 0 ? clamp(core, 0, 1) : 0;
}

/* For a model of masses alone: no mantle is stripped, p_runner is 0 or 1, xi_sigma is 0 and the
 * status is COLLML_OK. */
collml_outcome collml_outcome_from_masses(const collml_impact *impact, double xi, double second);

#endif
