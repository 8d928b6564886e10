/* Physical features, with the impacts across the lanes. */
#ifndef COLLML_EMULATOR_FEATURES_H
#define COLLML_EMULATOR_FEATURES_H

#include "emulator/emulator.h"
#include "vector/lanes.h"

/* 1 - sin(angle) from the angle short of grazing, in radians; exact to the end as it vanishes. */
INLINE lanes versine(lanes x) {
    const lanes xx = x * x;
    const lanes high = fused(xx, line(xx, 1.0F / 3628800, -1.0F / 40320), splat(1.0F / 720));
    return lanes_min(xx * fused(xx * xx, high, line(xx, -1.0F / 24, 0.5F)), splat(1));
}

/* Speed above which a runner escapes, over v_esc: Kokubo & Genda 2010, ApJL 714, L21, eq. 3. */
INLINE lanes merging_speed(lanes ratio, lanes overlap) {
    const lanes unequal = (1 - ratio) / (1 + ratio);
    const lanes squared = unequal * unequal;
    const lanes head_on = overlap * overlap * lanes_sqrt(overlap);
    return fused(line(squared, 2.43F, 1.86F), head_on, line(squared, -0.0408F, 1.08F));
}

/* inputs[k] is field k of collml_impact, but with the angle counted from grazing. */
INLINE void derive_features(const lanes *inputs, const collml_feature_range *range, int lane,
                            collml_block *block) {
    const lanes ratio = inputs[1];
    const lanes speed = inputs[2];
    const lanes overlap = versine(inputs[3] * (float)(COLLML_PI / 180));
    const lanes log_ratio = lanes_log(ratio);
    const lanes radius = lanes_exp(log_ratio * (1.0F / 3));
    const lanes depth = lanes_min((1 + radius) * overlap / radius, splat(2));
    const lanes interacting = depth * depth * line(depth, -0.25F, 0.75F);
    const lanes excess = lanes_max(fused(speed, speed, splat(-0.95F)), splat(0.01F));
    const lanes escape = lanes_log(speed / merging_speed(ratio, overlap));
    const lanes damage = 0.15F * excess * interacting * ratio;

    const lanes features[COLLML_FEATURES] = {
        [COLLML_LOG_MASS] = lanes_log(inputs[0]),
        [COLLML_LOG_RATIO] = log_ratio,
        [COLLML_LOG_SPEED] = lanes_log(speed),
        [COLLML_ANGLE] = line(inputs[3], -1.0F / 90, 1),
        [COLLML_CORE_TARGET] = inputs[4],
        [COLLML_CORE_IMPACTOR] = inputs[5],
        [COLLML_RATIO] = ratio,
        [COLLML_SLOWNESS] = 1 / speed,
        [COLLML_IMPACT_PARAMETER] = 1 - overlap,
        [COLLML_GRAZING] = radius / (1 + radius) - overlap,
        [COLLML_INTERACTING] = interacting,
        [COLLML_LOG_INTERACTING] = lanes_log(interacting + 0.003F),
        [COLLML_LOG_EXCESS] = lanes_log(excess),
        [COLLML_ESCAPE] = escape,
        [COLLML_ESCAPE_SWITCH] = escape / (0.1F + lanes_abs(escape)),
        [COLLML_DAMAGE] = damage / fused(1 + ratio, 1 + ratio, damage),
    };
    UNROLL
    for (int k = 0; k < COLLML_FEATURES; k++) {
        store(&block->features[k][lane], features[k]);
        store(&block->held[k][lane], lanes_clamp(features[k], range->low[k], range->high[k]));
    }
    store(&block->impactor_radius[lane], radius);
}

INLINE void single_precision(const collml_impact *impact, float *fields, ptrdiff_t stride) {
    const collml_impact bounded = impact_bounded(*impact);
    fields[0] = (float)bounded.m_target;
    fields[stride] = (float)bounded.mass_ratio;
    fields[2 * stride] = (float)bounded.v_ratio;
    fields[3 * stride] = (float)(90 - bounded.angle_deg);
    fields[4 * stride] = (float)bounded.core_target;
    fields[5 * stride] = (float)bounded.core_impactor;
}

/* Lanes beyond `count` repeat the last impact, so they raise no floating-point exception. */
INLINE void describe_block(const collml_feature_range *range, int count,
                           const collml_impact *impacts, collml_block *block) {
    for (int lane = 0; lane < count; lane += LANES) {
        float fields[COLLML_MAX_PLACE][LANES];
        for (int i = 0; i < (count == 1 ? 1 : LANES); i++) {
            single_precision(&impacts[lane + i < count ? lane + i : count - 1], &fields[0][i],
                             LANES);
        }
        lanes inputs[COLLML_MAX_PLACE];
        for (int k = 0; k < COLLML_MAX_PLACE; k++) {
            inputs[k] = count == 1 ? splat(fields[k][0]) : load(fields[k]);
        }
        derive_features(inputs, range, lane, block);
    }
}

#endif
