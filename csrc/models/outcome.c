#include "models/outcome.h"

collml_outcome collml_outcome_from_masses(const collml_impact *impact, double xi, double second) {
    const double gamma = impact_bounded(*impact).mass_ratio;
    const double m_impactor = impact->m_target * impact->mass_ratio;
    collml_outcome out;
    out.xi = clamp(xi, -1 / gamma, 1);
    const double rest = 1 - out.xi;
    second = clamp(second, 0, smaller(rest, 1 / gamma + out.xi));

    out.m_largest = larger(impact->m_target + out.xi * m_impactor, 0);
    out.m_second = smaller(second * m_impactor, out.m_largest);
    out.m_debris = (rest - second) * m_impactor;

    const double contrast = impact->core_impactor - impact->core_target;
    const double accreted = larger(out.xi, 0) * gamma;
    out.core_largest = clamp(impact->core_target + contrast * accreted / (1 + accreted), 0, 1);
    out.core_second = clamp(impact->core_target + contrast / larger(rest, 1), 0, 1);

    out.xi_sigma = 0;
    out.p_runner = second >= COLLML_RUNNER_SHARE;
    out.regime = regime_of_xi(out.xi);
    out.status = COLLML_OK;
    return out;
}
