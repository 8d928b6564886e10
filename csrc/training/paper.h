/* Features and outcomes of the paper's models, for training. */
#ifndef COLLML_TRAINING_PAPER_H
#define COLLML_TRAINING_PAPER_H

#include "models/paper.h"

/* Each row has the COLLML_PAPER_FEATURES of the library, then LS12's xi and regime. */
COLLML_API void collml_train_paper_features(const collml_paper_inputs *inputs, size_t count,
                                            const collml_impact *impacts, collml_feature *features);

COLLML_API void collml_train_paper_outcomes(const collml_paper_inputs *inputs, size_t count,
                                            const collml_impact *impacts, const double *xi,
                                            const double *xi_sigma, collml_answer *out);

#endif
