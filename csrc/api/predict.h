/* Predicting, for the library's other entry points. */
#ifndef COLLML_API_PREDICT_H
#define COLLML_API_PREDICT_H

#include "models/model.h"

/* Every input at its default. Those that have none, a model's own included, are NaN. */
extern const collml_impact collml_default_impact;

/* COLLML_OK, or the error of the first input that this model cannot take. */
int collml_check_impact(const collml_model_entry *model, const collml_impact *impact);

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
