/* Checks impacts and hands the valid ones to a model. */
#include "api/checks.h"
#include "api/predict.h"

#include <math.h>

/* Fractions that should sum to 1 may exceed it by this much, from rounding. */
#define FRACTION_SLACK 1e-9

/* Keeps a model's own input finite in single precision. */
#define LARGEST_OWN 1e30

const collml_impact collml_default_impact = {COLLML_INPUT_DEFAULTS,
                                             {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};

int collml_check_impact(const collml_model_entry *model, const collml_impact *impact) {
#pragma GCC unroll 32
    for (int input = 0; input < COLLML_INPUTS; input++) {
        if (!within(impact_value(impact, input), collml_inputs[input].low,
                    collml_inputs[input].high)) {
            return collml_inputs[input].status;
        }
    }
    for (int body = 0; body < 2; body++) {
        double sum = 0;
        for (int material = 0; material < COLLML_MATERIALS; material++) {
            sum += impact_fraction(impact, material, body);
            if (sum > 1 + FRACTION_SLACK) {
                return collml_inputs[collml_materials[material].input + body].status;
            }
        }
    }
    for (int own = 0; model->own_inputs && model->own_inputs[own]; own++) {
        if (!within(impact->own[own], -LARGEST_OWN, LARGEST_OWN)) {
            return COLLML_BAD_OWN_INPUT;
        }
    }
    return COLLML_OK;
}

static void fail(int status, collml_answer *answer) {
    for (int output = 0; output < COLLML_OUTPUTS; output++) {
        *answer_slot(answer, output) = NAN;
    }
    answer->status = status;
}

int collml_answer_block(const collml_model_entry *model, int count, const collml_impact *impacts,
                        const double *draws, unsigned wanted, collml_answer *answers) {
    /* The model gets each stretch of valid impacts, which ends at a bad one or with the block. */
    for (int start = 0, end = 0; start < count; start = ++end) {
        for (; end < count; end++) {
            const int status = draws && !valid_draw(draws[end])
                                   ? COLLML_BAD_DRAW
                                   : collml_check_impact(model, &impacts[end]);
            if (status < 0) {
                fail(status, &answers[end]);
                break;
            }
        }
        if (end > start) {
            model->evaluate(model->parameters, end - start, &impacts[start],
                            draws ? &draws[start] : NULL, wanted, &answers[start]);
        }
    }
    int overall = COLLML_OK;
    for (int i = 0; i < count; i++) {
        overall = worse_status(overall, answers[i].status);
    }
    return overall;
}
