/* Predicting, for the library's other entry points. */
#ifndef COLLML_API_PREDICT_H
#define COLLML_API_PREDICT_H

#include "api/checks.h"
#include "models/model.h"

#include <math.h>

/* Keeps a model's own input finite in single precision. */
#define LARGEST_OWN 1e30

/* Every input at its default. Those that have none, a model's own included, are NaN. */
static const collml_impact collml_default_impact = {
    COLLML_INPUT_DEFAULTS,
    {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN},
};

/* COLLML_OK, or the error of the first input that this model cannot take. It is inline so that the
 * tests of inputs left at their defaults cost nothing. */
static inline __attribute__((always_inline)) int
check_impact(const collml_model_entry *model, const collml_impact *impact, const double *draw) {
    if (draw && !valid_draw(*draw)) {
        return COLLML_BAD_DRAW;
    }
#pragma GCC unroll 32
    for (int input = 0; input < COLLML_INPUTS; input++) {
        if (!within_quickly(impact_value(impact, input), collml_inputs[input].low,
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

/* Makes every output NaN. */
void collml_fail_answer(int status, collml_answer *answer);

/* collml_answer_block for one impact. */
static inline __attribute__((always_inline)) int answer_one(const collml_model_entry *model,
                                                            const collml_impact *impact,
                                                            const double *draw, unsigned wanted,
                                                            collml_answer *answer) {
    const int status = check_impact(model, impact, draw);
    if (status < 0) {
        collml_fail_answer(status, answer);
    } else {
        model->evaluate(model->parameters, 1, impact, draw, wanted, answer);
    }
    return answer->status;
}

/* Checks and evaluates up to COLLML_BLOCK impacts; the arguments are those of collml_evaluate. A
 * bad impact or draw gives an answer of NaNs and does not stop the others. Returns the first error,
 * else COLLML_EXTRAPOLATED if any answer is, else COLLML_OK. */
int collml_answer_block(const collml_model_entry *model, int count, const collml_impact *impacts,
                        const double *draws, unsigned wanted, collml_answer *answers);

/* collml_predict_general_batch, for a caller whose indices start at `base`. */
int collml_predict_indexed(int base, int model, size_t count, int given, const int *inputs,
                           const double *values, int wanted, const int *outputs, double *results,
                           int *statuses);

#endif
