#include "training/laws.h"

#include "models/outcome.h"

void collml_train_regimes(size_t count, const double *xi, int *regimes) {
    for (size_t i = 0; i < count; i++) {
        regimes[i] = regime_of_xi(xi[i]);
    }
}

void collml_train_ls12(const collml_impact *impact, double density, collml_ls12_result *result) {
    *result = collml_ls12_at_densities(impact, density, density);
}
