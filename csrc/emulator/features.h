/* Physical features, with the impacts across the lanes. */
#ifndef COLLML_EMULATOR_FEATURES_H
#define COLLML_EMULATOR_FEATURES_H

#include "emulator/kernels.h"
#include "vector/transpose.h"

#include <stddef.h>

#define RADIANS_A_DEGREE ((float)(COLLML_PI / 180))

/* The energy counts from a little below the escape energy, so that its logarithm stays finite. */
#define EXCESS_ORIGIN 0.95F
#define LEAST_EXCESS 0.01F
#define LEAST_INTERACTING 0.003F /* likewise, for a graze */
#define SWITCH_WIDTH 0.1F        /* in ln speed: about the spread of merging thresholds */
#define DAMAGE_SCALE 0.15F       /* puts the half-way point near the energy that disrupts */

/* The law is exact for a graze beyond this angle, in right angles, and this far above the merging
 * threshold, in ln speed. */
#define GRAZE_START 0.9F
#define GRAZE_END 0.999F
#define GRAZE_ESCAPE 0.1F, 0.25F

typedef char own_inputs_fit[COLLML_F_OWN + COLLML_MAX_OWN <= COLLML_MAX_FEATURES ? 1 : -1];

INLINE lanes feature(const collml_block *block, int lane, int which) {
    return load(&block->features[which][lane]);
}

INLINE lanes ramp(lanes x, collml_ramp step) {
    return smooth_step(x, step.start, step.end);
}

/* 1 - cos(x) up to a right angle; exact to the end as it vanishes. */
INLINE lanes versine(lanes x) {
    const lanes xx = x * x;
    const lanes high = fused(xx, line(xx, 1.0F / 3628800, -1.0F / 40320), splat(1.0F / 720));
    return lanes_min(xx * fused(xx * xx, high, line(xx, -1.0F / 24, 0.5F)), splat(1));
}

INLINE lanes prograde_part(lanes spin, lanes tilt_deg) {
    const lanes half = 1 - versine(tilt_deg * (RADIANS_A_DEGREE / 2));
    return spin * line(half * half, 2, -1);
}

/* Speed above which a runner escapes, over v_esc: Kokubo & Genda 2010, ApJL 714, L21, eq. 3. */
INLINE lanes merging_speed(lanes ratio, lanes overlap) {
    const lanes unequal = (1 - ratio) / (1 + ratio);
    const lanes squared = unequal * unequal;
    const lanes head_on = overlap * overlap * lanes_sqrt(overlap);
    return fused(line(squared, 2.43F, 1.86F), head_on, line(squared, -0.0408F, 1.08F));
}

/* As two masses become equal, `high` passes into the greater of the two bodies' values and `low`
 * into the lesser. Nothing then depends on which body was called the target. */
INLINE void sort_alike(lanes alike, lanes *high, lanes *low) {
    const lanes greater = lanes_max(*high, *low);
    *low = mix(*low, lanes_min(*high, *low), alike);
    *high = mix(*high, greater, alike);
}

/* `in` is indexed by enum collml_input, but has the angle counted from grazing. */
INLINE void describe_bodies(const collml_blend *blend, const lanes *in, lanes *f) {
    f[COLLML_F_CORE_TARGET] = in[COLLML_IN_CORE_TARGET];
    f[COLLML_F_CORE_IMPACTOR] = in[COLLML_IN_CORE_IMPACTOR];
    f[COLLML_F_WATER_TARGET] = in[COLLML_IN_WATER_TARGET];
    f[COLLML_F_WATER_IMPACTOR] = in[COLLML_IN_WATER_IMPACTOR];
    const int spinning = any_lane(in[COLLML_IN_SPIN_TARGET] + in[COLLML_IN_SPIN_IMPACTOR] > 0);
    UNROLL
    for (int body = 0; body < 2; body++) {
        const lanes spin = f[COLLML_F_SPIN_TARGET + body] = in[COLLML_IN_SPIN_TARGET + body];
        f[COLLML_F_PROGRADE_TARGET + body] =
            spinning ? prograde_part(spin, in[COLLML_IN_TILT_TARGET_DEG + body]) : splat(0);
    }
    if (!any_lane(in[COLLML_IN_MASS_RATIO] > blend->alike.start)) {
        return;
    }
    const lanes alike = ramp(in[COLLML_IN_MASS_RATIO], blend->alike);
    sort_alike(alike, &f[COLLML_F_CORE_TARGET], &f[COLLML_F_CORE_IMPACTOR]);
    sort_alike(alike, &f[COLLML_F_WATER_IMPACTOR], &f[COLLML_F_WATER_TARGET]);
    if (spinning) {
        sort_alike(alike, &f[COLLML_F_SPIN_TARGET], &f[COLLML_F_SPIN_IMPACTOR]);
        sort_alike(alike, &f[COLLML_F_PROGRADE_TARGET], &f[COLLML_F_PROGRADE_IMPACTOR]);
    }
}

/* Replaces four values by their logarithms. Those of a lone impact share one vector. */
INLINE void take_logarithms(int count, lanes *values) {
    lanes packed = values[0];
    UNROLL
    for (int k = 1; k < 4; k++) {
        packed = choose(lane_numbers() == k, values[k], packed);
    }
    packed = lanes_log(packed);
    UNROLL
    for (int k = 0; k < 4; k++) {
        values[k] = count == 1 ? splat(packed[k]) : lanes_log(values[k]);
    }
}

/* Returns the impactor's radius over the target's. */
INLINE lanes describe_contact(int count, const lanes *in, lanes *f) {
    const lanes ratio = lanes_max(in[COLLML_IN_MASS_RATIO], splat(1e-15F));
    const lanes speed = in[COLLML_IN_V_RATIO];
    const lanes overlap = versine(in[COLLML_IN_ANGLE_DEG] * RADIANS_A_DEGREE);
    const lanes smallness = lanes_inverse_cbrt(ratio);
    const lanes depth = lanes_min(fused(smallness, overlap, overlap), splat(2));
    const lanes interacting = depth * depth * line(depth, -0.25F, 0.75F);
    const lanes excess = lanes_max(fused(speed, speed, splat(-EXCESS_ORIGIN)), splat(LEAST_EXCESS));
    lanes logarithms[] = {lanes_clamp(in[COLLML_IN_M_TARGET], 1e-20F, 1e10F), ratio, speed, excess};
    take_logarithms(count, logarithms);
    const lanes escape = logarithms[2] - lanes_log(merging_speed(ratio, overlap));
    const lanes damage = DAMAGE_SCALE * excess * ratio * interacting;

    f[COLLML_F_LOG_MASS] = logarithms[0];
    f[COLLML_F_LOG_RATIO] = logarithms[1];
    f[COLLML_F_LOG_SPEED] = logarithms[2];
    f[COLLML_F_LOG_EXCESS] = logarithms[3];
    f[COLLML_F_ANGLE] = line(in[COLLML_IN_ANGLE_DEG], -1.0F / 90, 1);
    f[COLLML_F_RATIO] = ratio;
    f[COLLML_F_SLOWNESS] = 1 / speed;
    f[COLLML_F_IMPACT_PARAMETER] = 1 - overlap;
    f[COLLML_F_GRAZING] = 1 / (1 + smallness) - overlap;
    f[COLLML_F_INTERACTING] = interacting;
    f[COLLML_F_LOG_INTERACTING] = lanes_log(interacting + LEAST_INTERACTING);
    f[COLLML_F_ESCAPE] = escape;
    f[COLLML_F_ESCAPE_SWITCH] = escape / (SWITCH_WIDTH + lanes_abs(escape));
    f[COLLML_F_DAMAGE] = damage / fused(1 + ratio, 1 + ratio, damage);
    return ratio * smallness * smallness;
}

/* How far a feature lies beyond the range of the training runs. */
INLINE lanes beyond(const collml_emulator_model *model, const collml_block *block, int lane,
                    int which) {
    const lanes value = feature(block, lane, which);
    return lanes_abs(value - lanes_clamp(value, model->first[which], model->last[which]));
}

/* Sets `outside` and `trust`. Past the range of mass, composition or spin the networks still
 * count, at the edge of that range: gravity-dominated impacts are nearly self-similar. */
INLINE void measure_distance(const collml_emulator_model *model, collml_block *block, int lane) {
    lanes outside = splat(0);
    for (int k = COLLML_F_LOG_MASS; k < COLLML_F_OWN + model->own_count; k++) {
        outside = fused(beyond(model, block, lane, k),
                        splat(model->process.scale[k - COLLML_F_LOG_MASS]), outside);
    }
    const collml_blend *blend = &model->blend;
    const lanes speed_fade =
        choose(feature(block, lane, COLLML_F_LOG_SPEED) < model->first[COLLML_F_LOG_SPEED],
               splat(blend->slow_fade), splat(blend->fast_fade));
    const lanes fading = blend->ratio_fade * beyond(model, block, lane, COLLML_F_LOG_RATIO) +
                         speed_fade * beyond(model, block, lane, COLLML_F_LOG_SPEED) +
                         blend->angle_fade * beyond(model, block, lane, COLLML_F_ANGLE);
    const lanes graze = smooth_step(feature(block, lane, COLLML_F_ANGLE), GRAZE_START, GRAZE_END) *
                        smooth_step(feature(block, lane, COLLML_F_ESCAPE), GRAZE_ESCAPE);
    store(&block->outside[lane], outside);
    store(&block->trust[lane], (1 - smooth_step(fading, 0, 1)) * (1 - graze));
}

INLINE int is_explored(const collml_emulator_model *model, const collml_feature *row) {
    lane_bits unexplored = {0};
    UNROLL
    for (int k = 0; k < COLLML_MAX_FEATURES; k += LANES) {
        const lanes values = load(&row[k].fvalue);
        unexplored |= (values < load(&model->first[k])) | (values > load(&model->last[k]));
    }
    return !any_lane(unexplored) && row[COLLML_F_ANGLE].fvalue <= GRAZE_START;
}

INLINE lanes held_part(const collml_emulator_model *model, lanes part, int start) {
    return lanes_min(lanes_max(part, load(&model->low[start])), load(&model->high[start]));
}

/* Fills the rows of `held` for the impacts from `lane` on. */
INLINE void hold_rows(const collml_emulator_model *model, collml_block *block, int lane) {
    const int features = COLLML_F_OWN + model->own_count;
    UNROLL
    for (int start = 0; start < COLLML_MAX_FEATURES; start += LANES) {
        lanes tile[LANES];
        UNROLL
        for (int k = 0; k < LANES; k++) {
            const int given = start + k < COLLML_F_OWN || start + k < features;
            tile[k] = given ? feature(block, lane, start + k) : splat(0);
        }
        transpose(tile);
        UNROLL
        for (int i = 0; i < LANES; i++) {
            store(&block->held[lane + i][start].fvalue, held_part(model, tile[i], start));
        }
    }
}

/* A lone impact's row already has its features. Most need neither holding nor measuring. */
INLINE void hold_lone_row(const collml_emulator_model *model, collml_block *block) {
    collml_feature *row = block->held[0];
    if (is_explored(model, row)) {
        store(block->outside, splat(0));
        store(block->trust, splat(1));
        return;
    }
    measure_distance(model, block, 0);
    for (int start = 0; start < COLLML_MAX_FEATURES; start += LANES) {
        store(&row[start].fvalue, held_part(model, load(&row[start].fvalue), start));
    }
}

INLINE void keep_feature(const collml_emulator_model *model, int count, int which, lanes value,
                         int lane, collml_block *block) {
    store(&block->features[which][lane], value);
    if (which >= COLLML_F_LOG_MASS && which < COLLML_F_OWN) {
        const int coordinate = which - COLLML_F_LOG_MASS;
        store(&block->scaled[coordinate][lane], value * model->process.scale[coordinate]);
    }
    if (count == 1) {
        block->held[0][which].fvalue = value[0];
    }
}

/* An input in single precision. Outcomes have long reached their limits at these bounds. */
INLINE float narrowed(const collml_emulator_model *model, const collml_impact *impact, int input) {
    const double value = impact_value(impact, input);
    if (input >= COLLML_INPUTS) {
        const collml_own_input *own = &model->own[input - COLLML_INPUTS];
        return (float)clamp((value - own->offset) * own->scale, -1e15, 1e15);
    }
    if (input == COLLML_IN_V_RATIO) {
        return (float)clamp(value, 1e-6, 1e6);
    }
    return (float)(input == COLLML_IN_ANGLE_DEG ? 90 - value : value);
}

/* Lanes beyond `count` repeat the last impact, so they raise no floating-point exception. */
INLINE lanes gather_input(const collml_emulator_model *model, int count,
                          const collml_impact *impacts, int input) {
    if (count == 1) {
        return splat(narrowed(model, impacts, input));
    }
    lanes values = splat(0);
    if (count >= LANES) {
        UNROLL
        for (int i = 0; i < LANES; i++) {
            values[i] = narrowed(model, &impacts[i], input);
        }
        return values;
    }
    for (int i = 0; i < LANES; i++) {
        values[i] = narrowed(model, &impacts[i < count ? i : count - 1], input);
    }
    return values;
}

INLINE void describe_block(const collml_emulator_model *model, int count,
                           const collml_impact *impacts, collml_block *block) {
    memset(block->held[0], 0, sizeof block->held[0]);
    for (int lane = 0; lane < count; lane += LANES) {
        lanes in[COLLML_INPUTS];
        UNROLL
        for (int input = 0; input < COLLML_INPUTS; input++) {
            in[input] = gather_input(model, count - lane, &impacts[lane], input);
        }
        lanes f[COLLML_F_OWN];
        store(&block->impactor_radius[lane], describe_contact(count, in, f));
        describe_bodies(&model->blend, in, f);
        UNROLL
        for (int k = 0; k < COLLML_F_OWN; k++) {
            keep_feature(model, count, k, f[k], lane, block);
        }
        for (int k = 0; k < model->own_count; k++) {
            lanes value = gather_input(model, count - lane, &impacts[lane], COLLML_INPUTS + k);
            if (model->own[k].logarithmic) {
                value = lanes_log(lanes_max(value, splat(1e-15F)));
            }
            keep_feature(model, count, COLLML_F_OWN + k, value, lane, block);
        }
        store(&block->fast[lane], ramp(f[COLLML_F_LOG_SPEED], model->blend.fast));
        if (count == 1) {
            hold_lone_row(model, block);
        } else {
            measure_distance(model, block, lane);
            hold_rows(model, block, lane);
        }
    }
}

#endif
