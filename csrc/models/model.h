/* What the public functions need from a model. */
#ifndef COLLML_MODELS_MODEL_H
#define COLLML_MODELS_MODEL_H

#include "collml.h"
#include "physics/impact.h"

/* A set of outputs has this bit for each enum collml_output in it. */
#define COLLML_WANT(output) (1U << (output))
#define COLLML_WANT_ALL (COLLML_WANT(COLLML_OUTPUTS) - 1)

/* Most impacts that one call of `evaluate` gets. */
enum {
    COLLML_BLOCK = 64
};

static inline int block_size(size_t start, size_t count) {
    return count - start < COLLML_BLOCK ? (int)(count - start) : COLLML_BLOCK;
}

static inline double *answer_slot(collml_answer *answer, int output) {
    return (double *)((char *)answer + (size_t)output * sizeof(double));
}

/* A material's mass fraction in the largest remnant (0) or the second (1). */
static inline double *answer_fraction(collml_answer *answer, int material, int remnant) {
    return answer_slot(answer, collml_materials[material].output + remnant);
}

/* Fills out[0..count) for valid impacts. `draws` holds a draw of collml_predict_committed for each,
 * or is NULL for the mean of the outcomes with and without a runner. The status and the `wanted`
 * outputs must be set, with the same bits whatever else is wanted; the others may be left unset. */
typedef void collml_evaluate(const void *parameters, int count, const collml_impact *impacts,
                             const double *draws, unsigned wanted, collml_answer *out);

typedef struct collml_model_entry {
    collml_evaluate *evaluate;
    const void *parameters;
    const char *fingerprint;
    const char *const *own_inputs; /* their names and then NULL, or NULL for none */
} collml_model_entry;

static inline int own_input_count(const collml_model_entry *model) {
    int count = 0;
    while (model->own_inputs && model->own_inputs[count]) {
        count++;
    }
    return count;
}

/* A forest compiled by tl2cgen. Features are rounded to single precision, as XGBoost does.
 * The function adds its margins, one a class, to `margins`. */
typedef struct collml_feature {
    float fvalue;
} collml_feature;
typedef void collml_forest(const collml_feature *features, float *margins);

/* Starts a forest's definition. */
#define COLLML_FOREST __attribute__((noinline)) static void

/* NULL if there is no such model. */
const collml_model_entry *collml_model_find(int model);

extern const collml_model_entry collml_model_default, collml_model_valencia2019, collml_model_ls12,
    collml_model_gabriel_refit, collml_model_merge;

#endif
