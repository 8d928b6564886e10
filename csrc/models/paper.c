#include "models/paper.h"

#include "models/outcome.h"
#include "physics/ls12.h"

#include <math.h>

/* Geometric features divide by the angle. This is the smallest in the paper's table. */
#define SMALLEST_ANGLE_DEG 0.1

void collml_paper_features(const collml_paper_inputs *inputs, const collml_impact *impact,
                           collml_feature *features) {
    const collml_impact bounded = impact_bounded(*impact);
    const collml_gabriel_result gabriel = collml_gabriel(&inputs->gabriel, &bounded);
    const double u = bounded.v_ratio;
    const double theta = larger(bounded.angle_deg, SMALLEST_ANGLE_DEG);
    const double uu = u * u;
    const double tt = theta * theta;
    /* clang-format off */
    const double values[COLLML_PAPER_FEATURES] = {
        bounded.m_target, bounded.mass_ratio, u, bounded.angle_deg,
        uu, tt, u / theta, uu / theta, u / tt, uu / tt, theta * u, tt * u, theta * uu,
        gabriel.xi, gabriel.hit_and_run};
    /* clang-format on */
    for (int i = 0; i < COLLML_PAPER_FEATURES; i++) {
        features[i].fvalue = (float)values[i];
    }
}

static int range_status(const collml_paper_inputs *inputs, const collml_impact *impact) {
    for (int input = 0; input < COLLML_IN_TILT_TARGET_DEG; input++) { /* a tilt needs a spin */
        const double value = impact_value(impact, input);
        if (value < inputs->low[input] || value > inputs->high[input]) {
            return COLLML_EXTRAPOLATED;
        }
    }
    return COLLML_OK;
}

collml_answer collml_paper_outcome(const collml_paper_inputs *inputs, const collml_impact *impact,
                                   double xi, double xi_sigma) {
    const collml_impact bounded = impact_bounded(*impact);
    const double second = collml_ls12_second_given_xi(&bounded, xi);
    collml_answer out = collml_outcome_from_masses(impact, xi, second);
    out.xi_sigma = out.xi_branch_sigma = xi_sigma;
    out.status = range_status(inputs, impact);
    return out;
}

static double forest_value(collml_forest *forest, const collml_feature *features) {
    float margin = 0;
    forest(features, &margin);
    return margin;
}

void collml_evaluate_ensemble(const void *parameters, int count, const collml_impact *impacts,
                              const double *draws, unsigned wanted, collml_answer *out) {
    const collml_ensemble_model *model = parameters;
    (void)draws;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        collml_feature features[COLLML_PAPER_FEATURES];
        collml_paper_features(&model->inputs, &impacts[i], features);
        const float point[] = {(float)log((double)features[0].fvalue), features[1].fvalue,
                               features[2].fvalue, features[3].fvalue};
        float process[2];
        collml_sum_gaussians(&model->process, point, process);
        double sum = process[0];
        for (int member = 0; member < 3; member++) {
            sum += forest_value(model->forests[member], features);
        }
        const double sigma = larger(process[1], model->noise_sigma);
        out[i] = collml_paper_outcome(&model->inputs, &impacts[i], sum / 4, sigma);
    }
}

void collml_evaluate_nested(const void *parameters, int count, const collml_impact *impacts,
                            const double *draws, unsigned wanted, collml_answer *out) {
    const collml_nested_model *model = parameters;
    (void)draws;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        collml_feature features[COLLML_PAPER_FEATURES];
        collml_paper_features(&model->inputs, &impacts[i], features);
        float margins[4] = {0};
        model->classifier(features, margins);
        int regime = 0;
        for (int other = 1; other < 4; other++) {
            regime = margins[other] > margins[regime] ? other : regime;
        }
        const double xi = forest_value(model->regressors[regime], features);
        out[i] = collml_paper_outcome(&model->inputs, &impacts[i], xi, model->sigmas[regime]);
    }
}

static void evaluate_gabriel(const void *parameters, int count, const collml_impact *impacts,
                             const double *draws, unsigned wanted, collml_answer *out) {
    const collml_paper_inputs *inputs = parameters;
    (void)draws;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        const collml_impact bounded = impact_bounded(impacts[i]);
        const collml_gabriel_result law = collml_gabriel(&inputs->gabriel, &bounded);
        out[i] = collml_outcome_from_masses(&impacts[i], law.xi, law.second);
        out[i].status = range_status(inputs, &impacts[i]);
    }
}

/* The constants that the ensemble fitted to the paper's table for its Gabriel features. */
extern const collml_ensemble_model collml_valencia2019_parameters;
extern const char collml_gabriel_refit_fingerprint[];
const collml_model_entry collml_model_gabriel_refit = {evaluate_gabriel,
                                                       &collml_valencia2019_parameters.inputs,
                                                       collml_gabriel_refit_fingerprint, NULL};
