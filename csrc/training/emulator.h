/* The first and last stage of the emulator, for training. Arrays have one row an impact. */
#ifndef COLLML_TRAINING_EMULATOR_H
#define COLLML_TRAINING_EMULATOR_H

#include "emulator/emulator.h"

/* COLLML_FEATURES a row, held to `range`. */
COLLML_API void collml_train_features(const collml_feature_range *range, size_t count,
                                      const collml_impact *impacts, float *features);

/* Outcomes from the members' outputs, COLLML_MEMBER_OUTPUTS a row. */
COLLML_API void collml_train_assemble(const collml_feature_range *range, size_t count,
                                      const collml_impact *impacts, const float *outputs,
                                      collml_answer *out);

/* The largest remnant's core fraction if mass only mixed, which COLLML_LARGEST_SHIFT adds to. */
COLLML_API void collml_train_mixed_cores(size_t count, const collml_impact *impacts,
                                         const double *xi, double *cores);

#endif
