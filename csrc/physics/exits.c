#include "physics/exits.h"

#include "physics/impact.h"

#include <math.h>

/* One hidden layer of softsign units. Features are of order one. */
static inline void evaluate(const collml_law *law, int count, const double *features, int wanted,
                            double *restrict outputs) {
    double units[COLLML_LAW_UNITS];
    for (int j = 0; j < COLLML_LAW_UNITS; j++) {
        units[j] = law->hidden_bias[j];
    }
    for (int i = 0; i < count; i++) {
        const double feature = clamp(features[i], law->low[i], law->high[i]);
        for (int j = 0; j < COLLML_LAW_UNITS; j++) {
            units[j] += feature * law->hidden[i][j];
        }
    }
    for (int j = 0; j < COLLML_LAW_UNITS; j++) {
        units[j] /= 1 + fabs(units[j]);
    }
    for (int k = 0; k < wanted; k++) {
        outputs[k] = law->output_bias[k];
    }
    for (int j = 0; j < COLLML_LAW_UNITS; j++) {
        for (int k = 0; k < wanted; k++) {
            outputs[k] += units[j] * law->output[j][k];
        }
    }
}

/* Without the network, matter keeps the spin of its source and accreted matter brings its share of
 * the orbit's; an eroded body, which loses its outer layers, keeps the square of its share. The
 * network's part vanishes in a perfect merger and in a graze. */
collml_spin_shares collml_spin_law(const collml_law *law, const collml_aftermath *impact) {
    const double features[] = {impact->mass_ratio,    2 / larger(impact->v_ratio, 1),
                               2 * impact->sin_angle, 2 * impact->largest,
                               impact->runner,        5 * impact->spins[0],
                               5 * impact->spins[1],  impact->core};
    double learned[6];
    evaluate(law, 8, features, 6, learned);
    const double accreted = clamp(impact->xi, 0, 1);
    const double eroded = clamp(-impact->xi * impact->mass_ratio, 0, 1);
    const double kept = (1 - eroded) * (1 - eroded);
    const double blow = (1 - impact->sin_angle) * (1 - accreted);
    const double felt = impact->mass_ratio / (impact->mass_ratio + 0.1); /* by the target */
    const double runner = smaller(impact->runner, 1) * smaller(impact->runner, 1);
    return (collml_spin_shares){
        -eroded * (2 - eroded) - kept * smaller(blow * felt * learned[0], 1),
        kept * (accreted + blow * learned[1]), kept * (accreted + blow * learned[2]),
        runner * larger(1 - (1 - impact->sin_angle) * learned[3], 0),
        runner * (1 - impact->sin_angle) * learned[4]};
}

/* Every correction vanishes with the overlap, which leaves the undisturbed hyperbola. */
collml_runner_exit collml_runner_law(const collml_law *law, const collml_aftermath *impact) {
    const double features[] = {impact->mass_ratio,    2 / impact->v_ratio,
                               2 * impact->sin_angle, 2 * impact->largest,
                               impact->runner,        impact->xi,
                               3 * impact->core,      0.01 / (impact->m_target + 0.01)};
    double learned[4];
    evaluate(law, 8, features, 4, learned);
    const double overlap = 1 - impact->sin_angle;
    const double contact = impact->v_ratio * impact->v_ratio;
    const double left = 1 - overlap * larger(learned[0], 0) * contact / larger(contact - 1, 1e-30);
    /* The model has said that the runner escapes, so the last of its energy fades smoothly. */
    const double least = 0.02;
    const double energy = left > least ? left : least * least / (2 * least - larger(left, -1));
    return (collml_runner_exit){sqrt(energy), overlap * learned[1],
                                larger(1 - overlap * learned[2], 0)};
}

collml_debris_exit collml_debris_law(const collml_law *law, double mass_ratio, double v_ratio,
                                     double sin_angle) {
    const double speed = larger(v_ratio, 1);
    const double contrast = (1 - mass_ratio) / (1 + mass_ratio);
    const double features[] = {2 * contrast, 3 / speed, 2 * sin_angle};
    double learned[8];
    evaluate(law, 3, features, 8, learned);
    const double piece = clamp(learned[6], 0, 0.6);
    return (collml_debris_exit){speed * contrast * learned[0],
                                speed * contrast * learned[1],
                                speed * larger(learned[2], 0.1),
                                speed * larger(learned[3], 0.1),
                                clamp(learned[4], 0, 0.95),
                                clamp(learned[5], 0.02, 0.5),
                                piece * piece};
}
