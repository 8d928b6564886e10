/* From the members' outputs to outcomes that are physically possible. */
#ifndef COLLML_EMULATOR_ASSEMBLE_H
#define COLLML_EMULATOR_ASSEMBLE_H

#include "emulator/law.h"
#include "models/outcome.h"

#include <float.h>

#define FAMILIAR 0.5F /* below this, a collision counts as extrapolated */

/* Single-precision slack that keeps each branch on its own side of COLLML_RUNNER_SHARE. */
#define SLACK 1e-4F

/* How far each coordinate lies beyond the range of the training runs. */
INLINE lanes beyond(const collml_block *block, int lane, int which) {
    return lanes_abs(feature(block, lane, which) - load(&block->held[which][lane]));
}

typedef struct confidence {
    lanes trust;    /* weight of the learned members against the law */
    lanes distance; /* grows without bound away from the data */
    lanes margin;   /* negative for an extrapolation */
} confidence;

/* Past the range of mass or core fraction the members still count, at the edge of that range:
 * gravity-dominated impacts are nearly self-similar. */
INLINE confidence confidence_of(const collml_block *block, int lane, lanes familiarity) {
    const lanes log_speed = feature(block, lane, COLLML_LOG_SPEED);
    const lanes slower =
        lanes_max(load(&block->held[COLLML_LOG_SPEED][lane]) - log_speed, splat(0));
    const lanes fading = 0.5F * beyond(block, lane, COLLML_LOG_RATIO) +
                         beyond(block, lane, COLLML_LOG_SPEED) + 8 * slower +
                         6 * beyond(block, lane, COLLML_ANGLE);
    const lanes similar = 0.1F * beyond(block, lane, COLLML_LOG_MASS) +
                          beyond(block, lane, COLLML_CORE_TARGET) +
                          beyond(block, lane, COLLML_CORE_IMPACTOR);
    /* The law is exact for a fast graze. */
    const lanes graze = smooth_step(feature(block, lane, COLLML_ANGLE), 0.9F, 0.999F) *
                        smooth_step(feature(block, lane, COLLML_ESCAPE), 0.1F, 0.25F);
    const confidence result = {
        smooth_step(familiarity, 0.05F, FAMILIAR) * (1 - smooth_step(fading, 0, 1)) * (1 - graze),
        1 - smooth_step(familiarity, 0, 0.8F) + lanes_min(fading, splat(1)) + similar,
        lanes_min(familiarity - FAMILIAR, 0.05F - fading - 2 * similar)};
    return result;
}

INLINE lanes mix(lanes from, lanes to, lanes weight) {
    return fused(to, weight, from * (1 - weight));
}

INLINE branch blend_side(const lanes *outputs, int side, branch law, lanes trust, lanes floor) {
    const float share = (float)COLLML_RUNNER_SHARE;
    const lanes grown = lanes_exp(outputs[COLLML_XI + side]);
    const lanes learned = lanes_max(0.5F * (grown - 1 / grown), floor);
    const float room = side ? share + 2 * SLACK : 0;
    branch result;
    result.xi = lanes_min(lanes_max(mix(law.xi, learned, trust), floor + room), splat(1 - room));
    const lanes second = mix(law.second, outputs[COLLML_SECOND + side], trust);
    result.second =
        side ? lanes_clamp(second, share + SLACK, 1) : lanes_clamp(second, 0, share - SLACK);
    result.second = lanes_min(result.second, lanes_min(1 - result.xi, result.xi - floor));
    result.largest_shift = mix(law.largest_shift, outputs[COLLML_LARGEST_SHIFT + side], trust);
    result.second_shift = mix(law.second_shift, outputs[COLLML_SECOND_SHIFT + side], trust);
    return result;
}

/* A lane's numbers before mass and iron are balanced in double precision. */
enum {
    XI,
    SECOND,
    LARGEST_SHIFT,
    SECOND_SHIFT,
    SIGMA,
    BRANCH_SIGMA,
    P_RUNNER,
    LIKELY_XI,
    MARGIN,
    QUANTITIES
};

INLINE void blend(const collml_block *block, int lane, const lanes *outputs,
                  const float *thresholds, int committed, float blended[QUANTITIES][LANES]) {
    const answer law = physical_law(block, lane);
    const confidence sure = confidence_of(block, lane, outputs[COLLML_FAMILIARITY]);
    const lanes floor = -1 / feature(block, lane, COLLML_RATIO);
    const branch merger = blend_side(outputs, 0, law.sides[0], sure.trust, floor);
    const branch runner = blend_side(outputs, 1, law.sides[1], sure.trust, floor);

    /* Chances under 0.2% become none: no run supports a branch that unlikely. */
    const lanes gate =
        mix(lanes_clamp(law.gate, -8, 8), lanes_clamp(outputs[COLLML_GATE], -8, 8), sure.trust);
    const lanes chance = lanes_clamp(1.004F / (1 + lanes_exp(-gate)) - 0.002F, 0, 1);
    const lanes drawn = choose(chance > load(thresholds), splat(1), splat(0));
    const lanes weight = committed ? drawn : chance;

    const lanes expected = mix(merger.xi, runner.xi, chance);
    const lanes gap = runner.xi - merger.xi;
    const lanes within = fused(sure.distance, splat(0.2F), lanes_exp(outputs[COLLML_LOG_SIGMA]));
    const lanes variance = fused(within * within, fused(expected, expected, splat(1)),
                                 chance * (1 - chance) * gap * gap);

    const lanes second = mix(merger.second, runner.second, weight);
    const lanes runner_part = weight * runner.second / lanes_max(second, splat(1e-9F));
    store(blended[XI], mix(merger.xi, runner.xi, weight));
    store(blended[SECOND], second);
    store(blended[LARGEST_SHIFT], mix(merger.largest_shift, runner.largest_shift, weight));
    store(blended[SECOND_SHIFT], mix(merger.second_shift, runner.second_shift, runner_part));
    store(blended[SIGMA], lanes_sqrt(variance));
    store(blended[BRANCH_SIGMA], within * lanes_sqrt(fused(expected, expected, splat(1))));
    store(blended[P_RUNNER], chance);
    store(blended[LIKELY_XI], mix(merger.xi, runner.xi, drawn));
    store(blended[MARGIN], sure.margin);
}

INLINE void assemble_block(collml_block *block, int count, const collml_impact *impacts,
                           const double *draws, collml_answer *out) {
    for (int lane = 0; lane < count; lane += LANES) {
        lanes outputs[COLLML_MEMBER_OUTPUTS];
        UNROLL
        for (int k = 0; k < COLLML_MEMBER_OUTPUTS; k++) {
            for (int i = count; count > 1 && i < lane + LANES; i++) {
                block->outputs[k][i] = 0;
            }
            outputs[k] = count == 1 ? splat(block->outputs[k][0]) : load(&block->outputs[k][lane]);
        }
        ALIGNED float blended[QUANTITIES][LANES];
        ALIGNED float thresholds[LANES];
        for (int i = 0; i < LANES; i++) {
            const int row = count > 1 && lane + i < count ? lane + i : 0;
            thresholds[i] = draws ? (float)smaller(draws[row], 1 - FLT_EPSILON) : 0.5F;
        }
        blend(block, lane, outputs, thresholds, draws != NULL, blended);
        for (int i = 0; i < LANES && lane + i < count; i++) {
            collml_answer *outcome = &out[lane + i];
            const collml_shift shifts[COLLML_MATERIALS] = {
                {blended[LARGEST_SHIFT][i], blended[SECOND_SHIFT][i]}};
            balance_outcome(&impacts[lane + i], blended[XI][i], blended[SECOND][i], shifts,
                            outcome);
            outcome->xi_branch_sigma = blended[BRANCH_SIGMA][i];
            outcome->xi_sigma = blended[SIGMA][i];
            outcome->p_runner = blended[P_RUNNER][i];
            outcome->regime = regime_of_xi(blended[LIKELY_XI][i]);
            outcome->status = blended[MARGIN][i] < 0 ? COLLML_EXTRAPOLATED : COLLML_OK;
        }
    }
}

#endif
