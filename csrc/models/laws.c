/* The models that have no fitted numbers of ours. */
#include "models/outcome.h"
#include "physics/ls12.h"

static void evaluate_ls12(const void *parameters, int count, const collml_impact *impacts,
                          const double *draws, unsigned wanted, collml_answer *out) {
    (void)parameters;
    (void)draws;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        const collml_impact bounded = impact_bounded(impacts[i]);
        const collml_ls12_result law = collml_ls12(&bounded);
        out[i] = collml_outcome_from_masses(&impacts[i], law.xi, law.second);
    }
}

static void evaluate_merge(const void *parameters, int count, const collml_impact *impacts,
                           const double *draws, unsigned wanted, collml_answer *out) {
    (void)parameters;
    (void)draws;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        out[i] = collml_outcome_from_masses(&impacts[i], 1, 0);
    }
}

/* From generated/fingerprints.py. */
extern const char collml_ls12_fingerprint[], collml_merge_fingerprint[];
const collml_model_entry collml_model_ls12 = {evaluate_ls12, NULL, collml_ls12_fingerprint, NULL};
const collml_model_entry collml_model_merge = {evaluate_merge, NULL, collml_merge_fingerprint,
                                               NULL};
