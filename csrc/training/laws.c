#include "training/laws.h"

#include "models/outcome.h"

#include <math.h>

void collml_train_regimes(size_t count, const double *xi, int *regimes) {
    for (size_t i = 0; i < count; i++) {
        regimes[i] = regime_of_xi(xi[i]);
    }
}

void collml_train_ls12(const collml_impact *impact, double density, collml_ls12_result *result) {
    *result = collml_ls12_at_densities(impact, density, density);
}

void collml_train_gabriel(const collml_gabriel_constants *constants, const collml_impact *impact,
                          collml_gabriel_result *result) {
    *result = collml_gabriel_at_density_ratio(constants, impact, 1);
}

void collml_train_gabriel_xi(const collml_gabriel_constants *constants, size_t count,
                             const collml_impact *impacts, double *xi) {
    for (size_t i = 0; i < count; i++) {
        const collml_impact bounded = impact_bounded(impacts[i]);
        xi[i] = collml_gabriel(constants, &bounded).xi;
    }
}

void collml_train_runner_constants(collml_runner_constants *constants) {
    *constants = collml_runner_fit;
}

void collml_train_runner_exit(const collml_runner_constants *constants, const collml_impact *impact,
                              collml_runner_exit *exit) {
    const double excess = impact->v_ratio * impact->v_ratio - 1;
    *exit = collml_runner(constants, impact->mass_ratio, excess, excess,
                          sin(impact->angle_deg * (COLLML_PI / 180)));
}
