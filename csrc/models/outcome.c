#include "models/outcome.h"

collml_answer collml_outcome_from_masses(const collml_impact *impact, double xi, double second) {
    collml_answer out;
    balance_outcome(impact, xi, second, NULL, &out);
    out.xi_sigma = out.xi_branch_sigma = 0;
    out.p_runner = out.m_second > 0 &&
                   out.m_second >= COLLML_RUNNER_SHARE * impact->m_target * impact->mass_ratio;
    out.regime = regime_of_xi(out.xi);
    out.status = COLLML_OK;
    return out;
}
