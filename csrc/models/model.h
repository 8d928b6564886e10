/* What the public functions need from a model. */
#ifndef COLLML_MODELS_MODEL_H
#define COLLML_MODELS_MODEL_H

#include "collml.h"
#include "physics/impact.h"

/* As `draw`, asks for the mean of the outcomes with and without a runner. */
#define COLLML_EXPECTED (-1.0)

/* Most impacts that one call of `evaluate` gets. */
enum {
    COLLML_BLOCK = 64
};

/* Fills out[0..count) for valid impacts; `draw` is that of collml_predict_committed. */
typedef void collml_evaluate(const void *parameters, int count, const collml_impact *impacts,
                             double draw, collml_outcome *out);

typedef struct collml_model_entry {
    collml_evaluate *evaluate;
    const void *parameters;
    const char *fingerprint;
} collml_model_entry;

/* A forest compiled by tl2cgen. Features are rounded to single precision, as XGBoost does.
 * The function adds its margins, one a class, to `margins`. */
typedef struct collml_feature {
    float fvalue;
} collml_feature;
typedef void collml_forest(const collml_feature *features, float *margins);

/* Starts a forest's definition. Its indices are constants, which sanitizers need not check. */
#define COLLML_FOREST __attribute__((noinline, no_sanitize("address", "undefined"))) static void

/* NULL if there is no such model. */
const collml_model_entry *collml_model_find(int model);

extern const collml_model_entry collml_model_default, collml_model_valencia2019, collml_model_ls12,
    collml_model_gabriel_refit, collml_model_merge;

#endif
