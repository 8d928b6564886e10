/* The physical law that the emulator passes into outside its data. docs/model-card.md has the
 * equations. It keeps to the limits: no excess energy merges, and no overlap changes nothing. */
#ifndef COLLML_EMULATOR_LAW_H
#define COLLML_EMULATOR_LAW_H

#include "emulator/features.h"

/* A runner needs all of three things. Each gives log-odds, which change from 2% to 98% over about
 * the scatter that the SPH runs show at that boundary. */
#define ODDS_BY_ESCAPE 40.0F /* the speed exceeds the merging threshold */
#define ODDS_BY_OVERLAP (-30.0F)
#define ODDS_WITHOUT_OVERLAP 23.0F /* less than 23/30 of the impactor overlaps the target */
#define ODDS_BY_RUNNER 80.0F       /* what survives of it is large enough */

/* The part of the impactor that misses leaves once ln speed is this far above the threshold. */
#define MISSING_ESCAPES 0.0F, 0.3F
/* In a fast impact, that holds for the whole impactor as its overlap falls through this range. */
#define FAST_OVERLAP 0.85F, 0.7F
/* Nothing leaves a small impactor that is bound, and all that the law says from 1.05 v_esc on. */
#define UNBOUND 0.0F, 0.05F
/* Degrees from the horizon below which a small impactor escapes whole. The published fit steps at
 * 15; the ramp ends before its exponent turns negative. */
#define SKIMMING 15.0F, 13.5F

/* An outcome on one side of the gate. Masses are in impactor masses. */
typedef struct branch {
    lanes xi, second;
    lanes core_largest, core_second; /* fractions, beyond what mixing gives */
} branch;

typedef struct forecast {
    lanes gate;      /* log-odds of a runner */
    branch sides[2]; /* without a runner, then with one */
} forecast;

INLINE lanes cubic(lanes x, float third, float second, float first, float zeroth) {
    return fused(fused(line(x, third, second), x, splat(first)), x, splat(zeroth));
}

/* The mass that escapes when a small body strikes, in its own masses: Hyodo & Genda 2020, ApJ 898,
 * 30. The target's share is at most that of a crater in the point-source limit. */
INLINE lanes small_impact_loss(const collml_block *block, int lane) {
    const lanes phi = line(feature(block, lane, COLLML_F_ANGLE), -90, 90);
    const lanes b = feature(block, lane, COLLML_F_IMPACT_PARAMETER);
    const lanes log_vertical = fused(lanes_log(lanes_max((1 - b) * (1 + b), splat(1e-30F))),
                                     splat(0.5F), feature(block, lane, COLLML_F_LOG_SPEED));
    const lanes of_target = fused(3 * cubic(phi, 0, 4.12e-5F, 2.71e-3F, 0.513F), log_vertical,
                                  cubic(phi, 1.52e-5F, -3.21e-3F, 0.141F, -4.02F));
    const lanes of_crater = line(log_vertical, 1.65F, -1.9674F); /* 0.9 / (4 pi) (1.5 w)^1.65 */
    const lanes of_impactor = fused(3 * cubic(phi, 0, -7.06e-5F, 1.54e-2F, -0.193F), log_vertical,
                                    cubic(phi, 3.34e-5F, -5.13e-3F, 0.128F, -0.871F));
    return lanes_exp(lanes_min(of_target, of_crater)) +
           mix(lanes_exp(lanes_min(of_impactor, splat(0))), splat(1), smooth_step(phi, SKIMMING));
}

INLINE forecast physical_law(const collml_fallback_law *law, const collml_block *block, int lane) {
    const lanes ratio = feature(block, lane, COLLML_F_RATIO);
    const lanes log_ratio = feature(block, lane, COLLML_F_LOG_RATIO);
    const lanes interacting = feature(block, lane, COLLML_F_INTERACTING);
    const lanes log_excess = feature(block, lane, COLLML_F_LOG_EXCESS);
    const lanes escape = feature(block, lane, COLLML_F_ESCAPE);

    /* The share of mass lost is linear in y at first; what remains then falls as 1/y^2. */
    const lanes geometry =
        fused(load(&block->impactor_radius[lane]), splat(law->ejecta_radius_rate),
              feature(block, lane, COLLML_F_IMPACT_PARAMETER) * law->ejecta_grazing_rate);
    const lanes ejected = law->ejecta * interacting *
                          lanes_exp(fused(log_excess, splat(law->ejecta_energy_power), geometry));
    const lanes y = lanes_min(ejected * ratio / (1 + ratio), splat(1e9F));
    lanes lost = fused(y, y, y) / (1 + fused(y, y, y));
    const lanes missing = (1 - interacting) * smooth_step(escape, MISSING_ESCAPES);
    lanes with_runner = -lost / ratio;
    lanes without = (1 - lost) * (1 - missing) + with_runner;

    const lanes giant = ramp(log_ratio, law->giant);
    if (any_lane(giant < 1)) {
        const lanes loss = small_impact_loss(block, lane);
        const lanes unbound = smooth_step(feature(block, lane, COLLML_F_LOG_SPEED), UNBOUND);
        with_runner = mix(1 - loss, with_runner, giant);
        without = mix(1 - loss * unbound, without, giant);
        lost = mix(lanes_clamp((loss * unbound - 1) * ratio, 0, 1), lost, giant);
    }
    /* Among fast impacts both branches have one xi, which falls with speed. */
    const lanes fast = load(&block->fast[lane]);
    const lanes either = mix(without, with_runner, smooth_step(interacting, FAST_OVERLAP));

    const lanes log_shock =
        fused(log_excess, splat(law->shock_energy_power), log_ratio * law->shock_ratio_power);
    const lanes runner = 1 / line(interacting * lanes_exp(log_shock), law->shock, 1);
    const lanes core = feature(block, lane, COLLML_F_CORE_TARGET);
    const lanes stripped = law->stripping * core * (1 - core) * lost;
    const lanes gate =
        lanes_min(lanes_min(ODDS_BY_ESCAPE * escape,
                            line(interacting, ODDS_BY_OVERLAP, ODDS_WITHOUT_OVERLAP)),
                  ODDS_BY_RUNNER * (runner - (float)COLLML_RUNNER_SHARE));
    return (forecast){gate,
                      {{mix(without, either, fast), splat(0), stripped, splat(0)},
                       {mix(with_runner, either, fast), runner, stripped, splat(0)}}};
}

#endif
