#include "physics/exits.h"

#include "physics/impact.h"

#include <math.h>

/* One hidden layer of softsign units. Features are of order one, and each law holds its own to the
 * range of the runs that it was fitted to. */
static inline void evaluate(const collml_law *law, int count, const double *features, int wanted,
                            double *restrict outputs) {
    double units[COLLML_LAW_UNITS];
    for (int j = 0; j < COLLML_LAW_UNITS; j++) {
        units[j] = law->hidden_bias[j];
    }
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < COLLML_LAW_UNITS; j++) {
            units[j] += features[i] * law->hidden[i][j];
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

/* From 0 for a planet to 1 for an asteroid, whose strength and friction matter; `mass` is in Earth
 * masses. */
static double smallness(double mass) {
    return 1 / (1 + sqrt(200 * larger(mass, 3e-4)));
}

/* Without the network, matter keeps the spin of its source and accreted matter brings its share of
 * the orbit's; an eroded body, which loses its outer layers, keeps the square of its share. The
 * network's part vanishes in a perfect merger and in a graze. */
collml_spin_shares collml_spin_law(const collml_law *law, const collml_aftermath *impact) {
    const double features[] = {larger(impact->mass_ratio, 0.1),
                               2 / clamp(impact->v_ratio, 1.2, 10),
                               2 * impact->sin_angle,
                               2 * impact->largest,
                               smaller(impact->runner, 1),
                               5 * clamp(impact->spins[0], -0.3, 0.3),
                               5 * clamp(impact->spins[1], -0.3, 0.3),
                               clamp(impact->core, 0.1, 0.9)};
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

/* A fast graze leaves the undisturbed hyperbola. A slow one still loses energy to tides. */
collml_runner_exit collml_runner_law(const collml_law *law, const collml_aftermath *impact) {
    const double features[] = {larger(impact->mass_ratio, 0.1),
                               2 / clamp(impact->v_ratio, 1, 5),
                               3 * smaller(impact->sin_angle, 0.97) - 1,
                               0.4 * smaller(impact->v_ratio, 5),
                               0.2 / larger(impact->mass_ratio, 0.1),
                               3 * smaller(impact->core, 0.3),
                               2 * smallness(impact->mass)};
    double learned[4];
    evaluate(law, 7, features, 4, learned);
    const double overlap = 1 - impact->sin_angle;
    const double contact = impact->v_ratio * impact->v_ratio;
    const double tide = impact->mass_ratio / ((impact->mass_ratio + 0.05) * contact * contact);
    const double drag = overlap * learned[0] * learned[0];
    const double loss =
        contact * (1 - 1 / (1 + drag * (1 + drag))) + tide * learned[3] * learned[3];
    const double left = 1 - loss / larger(contact - 1, 1e-30);
    /* The model has said that the runner escapes, so the last of its energy fades smoothly. */
    const double least = 0.03;
    const double energy = left > least ? left : least * least / (2 * least - larger(left, -1));
    return (collml_runner_exit){sqrt(energy), overlap * learned[1],
                                larger(1 - overlap * learned[2], 0)};
}

collml_debris_exit collml_debris_law(const collml_law *law, double mass, double mass_ratio,
                                     double v_ratio, double sin_angle) {
    const double held = clamp(v_ratio, 1.5, 5);
    const double speed = larger(v_ratio, 1); /* beyond that range, speeds are in proportion to it */
    const double contrast = (1 - mass_ratio) / (1 + mass_ratio);
    const double features[] = {2 * smaller(contrast, 0.82), 3 / held, 2 * smaller(sin_angle, 0.87),
                               2 * smallness(mass)};
    double learned[8];
    evaluate(law, 4, features, 8, learned);
    const double drift = contrast * sqrt(speed * speed - 1);
    const double piece = clamp(learned[6], 0, 0.6);
    return (collml_debris_exit){
        drift * learned[0],
        drift * learned[1],
        speed * larger(learned[2] / held + learned[7] * sin_angle * sin_angle, 0.1),
        speed * larger(learned[3], 0.1),
        clamp(learned[4], 0, 0.95),
        clamp(learned[5], 0.02, 0.5),
        piece * piece};
}
