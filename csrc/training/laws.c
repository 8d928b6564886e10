#include "training/laws.h"

#include "api/resolve.h"
#include "models/outcome.h"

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

int collml_train_resolve(const collml_laws *laws, const double *settings, size_t count,
                         const double *a, const double *b, const double *masses, double *bodies,
                         double *results) {
    collml_rules rules;
    const int status = collml_read_rules(COLLML_SETTING_FIELDS, settings, &rules);
    rules.laws = laws;
    collml_pairs pairs = {count, COLLML_BODY_FIELDS, COLLML_RESULT_FIELDS, a, b, .masses = masses};
    pairs.bodies = bodies;
    pairs.results = results;
    return status < 0 ? status : collml_resolve_pairs(&rules, &pairs);
}

int collml_train_fragment(const collml_laws *laws, const double *settings, const double *bodies,
                          const double *results, int max_count, double *fragments) {
    collml_rules rules;
    int count = 0;
    if (collml_read_rules(COLLML_SETTING_FIELDS, settings, &rules) == COLLML_OK) {
        rules.laws = laws;
        collml_split_debris(&rules, COLLML_BODY_FIELDS, bodies, COLLML_RESULT_FIELDS, results,
                            max_count, fragments, &count);
    }
    return count;
}

void collml_train_debris(const collml_law *law, size_t count, const collml_encounter *impacts,
                         collml_debris_exit *exits) {
    for (size_t i = 0; i < count; i++) {
        exits[i] = collml_debris_law(law, &impacts[i]);
    }
}

double collml_train_bulk_density(double mass) {
    return collml_bulk_density(mass);
}

void collml_train_fitted_laws(collml_laws *laws) {
    *laws = collml_fitted_laws;
}

void collml_train_radii(const collml_radius_constants *constants, size_t count,
                        const double *bodies, double *radii) {
    for (size_t i = 0; i < count; i++) {
        const double *body = &bodies[i * (1 + COLLML_MATERIALS)];
        radii[i] = collml_relation_radius(constants, body[0], &body[1]);
    }
}
