/* The physical law that the emulator passes into outside its data. docs/model-card.md has the
 * equations. It keeps to the limits: no excess energy merges, and no overlap changes nothing. */
#ifndef COLLML_EMULATOR_LAW_H
#define COLLML_EMULATOR_LAW_H

#include "emulator/emulator.h"
#include "vector/lanes.h"

/* One side of the gate, in the units of collml_emulator_output but with xi itself. */
typedef struct branch {
    lanes xi, second, largest_shift, second_shift;
} branch;

typedef struct answer {
    lanes gate;
    branch sides[2]; /* without a runner, then with one */
} answer;

INLINE lanes feature(const collml_block *block, int lane, int which) {
    return load(&block->features[which][lane]);
}

INLINE answer physical_law(const collml_block *block, int lane) {
    const lanes ratio = feature(block, lane, COLLML_RATIO);
    const lanes interacting = feature(block, lane, COLLML_INTERACTING);
    const lanes log_excess = feature(block, lane, COLLML_LOG_EXCESS);
    const lanes escape = feature(block, lane, COLLML_ESCAPE);
    const lanes core = feature(block, lane, COLLML_CORE_TARGET);

    /* The share of mass lost is linear in y at first; what remains then falls as 1/y^2. */
    const lanes geometry = fused(load(&block->impactor_radius[lane]), splat(0.7F),
                                 feature(block, lane, COLLML_IMPACT_PARAMETER) * -3.0F);
    const lanes ejected =
        0.32F * interacting * lanes_exp(fused(log_excess, splat(0.85F), geometry));
    const lanes y = ejected * ratio / (1 + ratio);
    const lanes lost = fused(y, y, y) / (1 + fused(y, y, y));
    const lanes lost_per_impactor = lost / ratio;

    const lanes log_shock =
        fused(log_excess, splat(0.65F), feature(block, lane, COLLML_LOG_RATIO) * -0.5F);
    const lanes runner = 1 / line(interacting * lanes_exp(log_shock), 0.16F, 1);
    /* The part of the impactor that misses leaves even when it is too broken to be a runner. */
    const lanes missing = (1 - interacting) * smooth_step(escape, 0, 0.3F);
    const lanes stripping = 2 * core * (1 - core) * lost;

    const answer law = {
        lanes_min(lanes_min(40 * escape, line(interacting, -30, 23)), line(runner, 80, -8)),
        {{(1 - lost) * (1 - missing) - lost_per_impactor, splat(0), stripping, splat(0)},
         {-lost_per_impactor, runner, stripping, splat(0)}}};
    return law;
}

#endif
