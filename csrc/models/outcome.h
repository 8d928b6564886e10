/* Turns a model's dimensionless answer into an outcome that conserves mass and iron. */
#ifndef COLLML_MODELS_OUTCOME_H
#define COLLML_MODELS_OUTCOME_H

#include "models/model.h"

static inline int regime_of_xi(double xi) {
    return (xi <= 0.95) + (xi <= 0.1) + (xi < -0.1);
}

/* For a model of masses alone: `second` is in impactor masses, and both numbers are held to what
 * is possible. Mass that changes hands carries its source's composition, so no mantle is
 * stripped. p_runner is 0 or 1, xi_sigma is 0 and the status is COLLML_OK. */
collml_outcome collml_outcome_from_masses(const collml_impact *impact, double xi, double second);

#endif
