#include "training/paper.h"

#include "physics/ls12.h"

void collml_train_paper_features(const collml_paper_inputs *inputs, size_t count,
                                 const collml_impact *impacts, collml_feature *features) {
    for (size_t i = 0; i < count; i++) {
        const collml_impact bounded = impact_bounded(impacts[i]);
        const collml_ls12_result law = collml_ls12(&bounded);
        collml_paper_features(inputs, &impacts[i], features);
        features += COLLML_PAPER_FEATURES;
        features++->fvalue = (float)law.xi;
        features++->fvalue = (float)law.regime;
    }
}

void collml_train_paper_outcomes(const collml_paper_inputs *inputs, size_t count,
                                 const collml_impact *impacts, const double *xi,
                                 const double *xi_sigma, collml_answer *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = collml_paper_outcome(inputs, &impacts[i], xi[i], xi_sigma[i]);
    }
}
