/* Predicting with inputs and outputs that the caller lists by index. */
#include "api/checks.h"
#include "api/predict.h"

#include <math.h>

enum {
    DRAW_SLOT = COLLML_IMPACT_VALUES, /* follows the values of a collml_impact */
    SLOTS
};

/* The caller's lists, checked and counted from 0. */
typedef struct request {
    const collml_model_entry *model;
    int given, wanted;
    int slots[SLOTS];
    int outputs[COLLML_OUTPUTS];
    unsigned output_bits;
    int committed;
} request;

/* Where an input's value goes, or -1 if this model has no such input. */
static int slot_of(const collml_model_entry *model, long long input) {
    if (input >= 0 && input < COLLML_INPUTS) {
        return (int)input;
    }
    if (input == COLLML_IN_DRAW) {
        return DRAW_SLOT;
    }
    const long long own = input - COLLML_IN_OWN;
    return own >= 0 && own < own_input_count(model) ? COLLML_INPUTS + (int)own : -1;
}

/* No index is taken twice, so the lists cannot outgrow the request. */
static int read_lists(int base, const int *inputs, const int *outputs, request *plan) {
    uint64_t taken = 0;
    for (int i = 0; i < plan->given; i++) {
        const int slot = slot_of(plan->model, (long long)inputs[i] - base);
        if (slot < 0 || taken >> slot & 1) {
            return COLLML_BAD_INPUT;
        }
        taken |= UINT64_C(1) << slot;
        plan->slots[i] = slot;
    }
    plan->committed = (int)(taken >> DRAW_SLOT & 1);
    plan->output_bits = 0;
    for (int i = 0; i < plan->wanted; i++) {
        if (outputs[i] < base || outputs[i] - base >= COLLML_OUTPUTS ||
            plan->output_bits & COLLML_WANT(outputs[i] - base)) {
            return COLLML_BAD_OUTPUT;
        }
        plan->outputs[i] = outputs[i] - base;
        plan->output_bits |= COLLML_WANT(plan->outputs[i]);
    }
    return COLLML_OK;
}

static int predict_block(const request *plan, int rows, const double *values, double *results,
                         int *statuses) {
    collml_impact impacts[COLLML_BLOCK];
    collml_answer answers[COLLML_BLOCK];
    double draws[COLLML_BLOCK];
    int filled = 0;
    do { /* there is at least one row */
        impacts[filled] = collml_default_impact;
        draws[filled] = 0;
        for (int i = 0; i < plan->given; i++) {
            const int slot = plan->slots[i];
            *(slot == DRAW_SLOT ? &draws[filled] : impact_slot(&impacts[filled], slot)) = *values++;
        }
    } while (++filled < rows);
    const int overall = collml_answer_block(
        plan->model, rows, impacts, plan->committed ? draws : NULL, plan->output_bits, answers);
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < plan->wanted; i++) {
            *results++ = *answer_slot(&answers[row], plan->outputs[i]);
        }
        if (statuses) {
            statuses[row] = answers[row].status;
        }
    }
    return overall;
}

static int fail(int status, size_t count, int wanted, double *results, int *statuses) {
    for (size_t i = 0; results && wanted > 0 && i < count * (size_t)wanted; i++) {
        results[i] = NAN;
    }
    for (size_t i = 0; statuses && i < count; i++) {
        statuses[i] = status;
    }
    return status;
}

int collml_predict_indexed(int base, int model, size_t count, int given, const int *inputs,
                           const double *values, int wanted, const int *outputs, double *results,
                           int *statuses) {
    request plan;
    plan.model = collml_model_find(model);
    plan.given = given;
    plan.wanted = wanted;
    int status = COLLML_OK;
    if (!plan.model) {
        status = COLLML_BAD_MODEL;
    } else if (given < 0 || wanted < 0) {
        status = COLLML_BAD_SIZE;
    } else if (!inputs || !outputs || (count > 0 && !(values && results))) {
        status = COLLML_NULL_POINTER;
    } else {
        status = read_lists(base, inputs, outputs, &plan);
    }
    if (status < 0) {
        return fail(status, count, wanted, results, statuses);
    }
    for (size_t start = 0; start < count; start += COLLML_BLOCK) {
        status = worse_status(status, predict_block(&plan, block_size(start, count),
                                                    &values[start * (size_t)given],
                                                    &results[start * (size_t)wanted],
                                                    statuses ? &statuses[start] : NULL));
    }
    return status;
}

int collml_predict_general(int model, int given, const int *inputs, const double *values,
                           int wanted, const int *outputs, double *results) {
    return collml_predict_indexed(0, model, 1, given, inputs, values, wanted, outputs, results,
                                  NULL);
}

int collml_predict_general_batch(int model, size_t count, int given, const int *inputs,
                                 const double *values, int wanted, const int *outputs,
                                 double *results, int *statuses) {
    return collml_predict_indexed(0, model, count, given, inputs, values, wanted, outputs, results,
                                  statuses);
}
