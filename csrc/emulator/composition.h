/* The units in which the networks give a remnant's change of composition. They vanish when a body
 * is left untouched, so that no network has to learn that limit. */
#ifndef COLLML_EMULATOR_COMPOSITION_H
#define COLLML_EMULATOR_COMPOSITION_H

#include "emulator/features.h"

typedef struct exposure {
    lanes largest, second;
} exposure;

/* How much of each remnant's material was at stake: the debris, and what a runner exchanged. */
INLINE exposure exposure_of(lanes target, lanes xi, lanes second) {
    const lanes moved = lanes_max(fused(-second, second, 1 - xi), splat(0));
    return (exposure){moved / lanes_max(moved + target + xi, splat(1e-9F)), 1 - second};
}

/* A pair of pure rock or pure iron has no core fraction to change. */
INLINE lanes core_unit(const collml_block *block, int lane) {
    const lanes core = 0.5F * (feature(block, lane, COLLML_F_CORE_TARGET) +
                               feature(block, lane, COLLML_F_CORE_IMPACTOR));
    return core * (1 - core);
}

/* Of two equal masses, the one with more iron, or else less water, counts as the target. */
INLINE collml_impact denser_first(const collml_impact *impact) {
    collml_impact ordered = *impact;
    if (impact->mass_ratio == 1 && (impact->core_impactor == impact->core_target
                                        ? impact->water_impactor < impact->water_target
                                        : impact->core_impactor > impact->core_target)) {
        for (int material = 0; material < COLLML_MATERIALS; material++) {
            for (int body = 0; body < 2; body++) {
                *impact_slot(&ordered, collml_materials[material].input + body) =
                    impact_fraction(impact, material, 1 - body);
            }
        }
    }
    return ordered;
}

#endif
