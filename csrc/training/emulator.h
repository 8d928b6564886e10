/* The emulator's stages, for training. Arrays have one row an impact. */
#ifndef COLLML_TRAINING_EMULATOR_H
#define COLLML_TRAINING_EMULATOR_H

#include "emulator/emulator.h"

/* COLLML_F_OWN + model->own_count a row, held to the model's range. */
COLLML_API void collml_train_features(const collml_emulator_model *model, size_t count,
                                      const collml_impact *impacts, float *features);

/* What the law says, in the order of enum collml_network_output but with xi itself, and with core
 * fractions as plain gains. */
COLLML_API void collml_train_fallback_law(const collml_emulator_model *model, size_t count,
                                          const collml_impact *impacts, float *outputs);

/* How the remnants' composition follows from the networks' outputs, given their masses. The last
 * index is the remnant; the bodies of equal masses are in the order that the emulator gives them.
 */
typedef struct collml_mixing {
    double mixed[COLLML_MATERIALS][2]; /* fractions, if mass only mixed */
    double exposure[2];                /* see emulator/composition.h */
    double core_unit;
    double water[2]; /* of the target and the impactor */
} collml_mixing;

/* `masses` has xi and the second remnant over the impactor. */
COLLML_API void collml_train_mixing(const collml_emulator_model *model, size_t count,
                                    const collml_impact *impacts, const double *masses,
                                    collml_mixing *out);

/* The expected outcomes of a model whose forest is not compiled, but gave `log_sigma`. Also
 * writes the process's posterior variance. */
COLLML_API void collml_train_emulate(const collml_emulator_model *model, size_t count,
                                     const collml_impact *impacts, const float *log_sigma,
                                     float *novelty, collml_answer *out);

#endif
