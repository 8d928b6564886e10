#include "physics/exits.h"

#include "physics/impact.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Four lanes, which every processor has. Nothing is fused, so all give the same bits. */
typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_bits __attribute__((vector_size(16)));

enum {
    QUADS = COLLML_LAW_UNITS / 4
};

static inline quad load(const float *values, size_t index) {
    quad loaded;
    memcpy(&loaded, &values[4 * index], sizeof loaded);
    return loaded;
}

/* One hidden layer of softsign units. Features are of order one, and each law holds its own to the
 * range of the runs that it was fitted to. */
static inline void evaluate(const collml_law *law, int count, const double *features,
                            float *outputs) {
    quad units[QUADS];
    for (size_t q = 0; q < QUADS; q++) {
        quad sums[2] = {load(law->hidden_bias, q), {0}}; /* two, to halve the wait */
        for (int i = 0; i < count; i++) {
            sums[i % 2] += (float)features[i] * load(law->hidden[i], q);
        }
        const quad sum = sums[0] + sums[1];
        units[q] = sum / (1 + (quad)((quad_bits)sum & INT32_MAX));
    }
    for (size_t q = 0; q < COLLML_LAW_OUTPUTS / 4; q++) {
        quad sums[4] = {load(law->output_bias, q), {0}, {0}, {0}};
        for (int j = 0; j < COLLML_LAW_UNITS; j++) {
            const quad term = units[j / 4][j % 4] * load(law->output[j], q);
            sums[j % 4] = j > 0 && j < 4 ? term : sums[j % 4] + term;
        }
        const quad sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        memcpy(&outputs[4 * q], &sum, sizeof sum);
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
collml_spin_shares collml_spin_law(const collml_law *law, const collml_encounter *impact, double xi,
                                   double runner) {
    const double features[] = {larger(impact->mass_ratio, 0.1),
                               2 / clamp(impact->v_ratio, 1.2, 10),
                               2 * impact->sin_angle,
                               2 * (1 + xi * impact->mass_ratio) / (1 + impact->mass_ratio),
                               smaller(runner, 1),
                               5 * clamp(impact->spins[0], -0.3, 0.3),
                               5 * clamp(impact->spins[1], -0.3, 0.3),
                               clamp(impact->core, 0.1, 0.9)};
    float learned[COLLML_LAW_OUTPUTS];
    evaluate(law, 8, features, learned);
    const double accreted = clamp(xi, 0, 1);
    const double eroded = clamp(-xi * impact->mass_ratio, 0, 1);
    const double kept = (1 - eroded) * (1 - eroded);
    const double blow = (1 - impact->sin_angle) * (1 - accreted);
    const double felt = impact->mass_ratio / (impact->mass_ratio + 0.1); /* by the target */
    const double intact = smaller(runner, 1) * smaller(runner, 1);
    return (collml_spin_shares){
        -eroded * (2 - eroded) - kept * smaller(blow * felt * learned[0], 1),
        kept * (accreted + blow * learned[1]), kept * (accreted + blow * learned[2]),
        intact * larger(1 - (1 - impact->sin_angle) * learned[3], 0),
        intact * (1 - impact->sin_angle) * learned[4]};
}

/* A fast graze leaves the undisturbed hyperbola. A slow one still loses energy to tides. */
collml_runner_exit collml_runner_law(const collml_law *law, const collml_encounter *impact) {
    const double features[] = {larger(impact->mass_ratio, 0.1),
                               2 / clamp(impact->v_ratio, 1, 5),
                               3 * smaller(impact->sin_angle, 0.97) - 1,
                               0.4 * smaller(impact->v_ratio, 5),
                               0.2 / larger(impact->mass_ratio, 0.1),
                               3 * smaller(impact->core, 0.3),
                               2 * smallness(impact->mass)};
    float learned[COLLML_LAW_OUTPUTS];
    evaluate(law, 7, features, learned);
    const double overlap = 1 - impact->sin_angle;
    const double contact = larger(impact->v_ratio * impact->v_ratio, 1);
    const double tide = impact->mass_ratio / ((impact->mass_ratio + 0.05) * contact * contact);
    const double drag = overlap * learned[0] * learned[0];
    const double loss =
        contact * (1 - 1 / (1 + drag * (1 + drag))) + tide * learned[3] * learned[3];
    const double left = 1 - loss / larger(contact - 1, 1e-30);
    /* The model has said that the runner escapes, so the last of its energy fades smoothly. */
    const double least = 0.03;
    const double energy = left > least ? left : least * least / (2 * least - larger(left, -1));
    return (collml_runner_exit){energy, overlap * learned[1], larger(1 - overlap * learned[2], 0)};
}

collml_debris_exit collml_debris_law(const collml_law *law, const collml_encounter *impact) {
    const double held = clamp(impact->v_ratio, 1.5, 5);
    const double speed =
        larger(impact->v_ratio, 1); /* beyond that range, speeds are in proportion to it */
    const double contrast = (1 - impact->mass_ratio) / (1 + impact->mass_ratio);
    const double features[] = {2 * smaller(contrast, 0.82), 3 / held,
                               2 * smaller(impact->sin_angle, 0.87), 2 * smallness(impact->mass)};
    float learned[COLLML_LAW_OUTPUTS];
    evaluate(law, 4, features, learned);
    const double drift = contrast * sqrt(larger(speed * speed - 1, 0.01)); /* never aimless */
    const double piece = clamp(learned[6], 0, 0.6);
    return (collml_debris_exit){
        drift * learned[0],
        drift * learned[1],
        speed * larger(learned[2] / held + learned[7] * impact->sin_angle * impact->sin_angle, 0.1),
        speed * larger(learned[3], 0.1),
        clamp(learned[4], 0, 0.95),
        clamp(learned[5], 0.02, 0.5),
        piece * piece};
}
