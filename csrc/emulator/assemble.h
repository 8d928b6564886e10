/* From the members' outputs to outcomes that are physically possible. */
#ifndef COLLML_EMULATOR_ASSEMBLE_H
#define COLLML_EMULATOR_ASSEMBLE_H

#include "emulator/composition.h"
#include "emulator/law.h"
#include "emulator/members.h"
#include "models/outcome.h"

#include <float.h>

#define RUNNER_SHARE ((float)COLLML_RUNNER_SHARE)
#define SLACK 1e-4F /* keeps each branch on its own side of RUNNER_SHARE in single precision */

#define SUREST_GATE 8.0F    /* log-odds are held to this, so that a blend can outvote either part */
#define LEAST_CHANCE 0.002F /* becomes none: no run supports a branch that unlikely */
#define RANGE_TOLERANCE                                                                            \
    0.02F /* of block.outside, so that rounded inputs at an edge stay inside                       \
           */

/* A lane's numbers before the masses and materials are balanced in double precision. */
enum {
    XI,
    SECOND,
    CORE_LARGEST,
    CORE_SECOND,
    WATER, /* and the next three, in the order of enum collml_water_output */
    SIGMA = WATER + COLLML_WET_OUTPUTS / 2,
    BRANCH_SIGMA,
    P_RUNNER,
    LIKELY_XI,
    MARGIN, /* negative for an extrapolation */
    QUANTITIES
};

/* One value an impact. A lone impact's fills every lane. */
INLINE lanes gather(const float *values, int count) {
    return count == 1 ? splat(values[0]) : load(values);
}

/* The first `used` outputs of a network, from its rows. */
INLINE void gather_outputs(const float (*rows)[COLLML_GROUP], int count, int used,
                           lanes outputs[COLLML_GROUP]) {
    UNROLL
    for (int start = 0; start < used; start += LANES) {
        UNROLL
        for (int k = 0; k < LANES; k++) {
            outputs[start + k] = count == 1 ? splat(rows[0][start + k]) : load(&rows[k][start]);
        }
        if (count > 1) {
            transpose(&outputs[start]);
        }
    }
}

/* The impacts from `lane` on, in a block of `count`, and the weights that blend their answers. */
typedef struct blending {
    const collml_emulator_model *model;
    const collml_block *block;
    int lane, count;
    lanes trust, target; /* the latter in impactor masses */
    forecast law;        /* zeros where every lane trusts the networks */
} blending;

INLINE branch blend_side(const blending *at, const lanes *outputs, int side, exposure *exposed) {
    const collml_blend *blend = &at->model->blend;
    const branch law = at->law.sides[side];
    const lanes grown = lanes_exp(outputs[COLLML_NET_XI + side]);
    const lanes learned = lanes_max(0.5F * grown - 0.5F / grown, -at->target);
    /* A slow runner gets room for itself. A fast impact's xi must not depend on the branch. */
    const lanes room =
        side ? (RUNNER_SHARE + 2 * SLACK) * (1 - load(&at->block->fast[at->lane])) : splat(0);
    branch result;
    result.xi = lanes_min(lanes_max(mix(law.xi, learned, at->trust), room - at->target), 1 - room);

    const lanes second = mix(law.second, outputs[COLLML_NET_SECOND + side],
                             blend->learned_second ? at->trust : splat(0));
    result.second = side ? lanes_clamp(second, RUNNER_SHARE + SLACK, 1)
                         : lanes_clamp(second, 0, RUNNER_SHARE - SLACK);
    result.second = lanes_min(result.second, lanes_min(1 - result.xi, result.xi + at->target));

    *exposed = exposure_of(at->target, result.xi, result.second);
    lanes largest = outputs[COLLML_NET_CORE_LARGEST + side];
    lanes runner = outputs[COLLML_NET_CORE_SECOND + side];
    if (!blend->absolute_cores) {
        largest = largest * core_unit(at->block, at->lane) * exposed->largest;
        runner = runner * core_unit(at->block, at->lane) * exposed->second;
    }
    result.core_largest = mix(law.core_largest, largest, at->trust);
    result.core_second = mix(law.core_second, runner, at->trust);
    return result;
}

/* `weights` are those of the runner's branch in the largest remnant and in the second. */
INLINE void blend_water(const blending *at, const exposure exposed[2], exposure weights,
                        float (*blended)[LANES]) {
    lanes outputs[COLLML_GROUP];
    gather_outputs(&at->block->water[at->lane], at->count, COLLML_WET_OUTPUTS, outputs);
    UNROLL
    for (int pair = 0; pair < COLLML_WET_OUTPUTS; pair += 2) {
        const int second = pair >= COLLML_WET_SECOND_BY_TARGET;
        lanes sides[2];
        UNROLL
        for (int side = 0; side < 2; side++) {
            sides[side] =
                outputs[pair + side] * (second ? exposed[side].second : exposed[side].largest);
        }
        store(blended[WATER + pair / 2],
              at->trust * mix(sides[0], sides[1], second ? weights.second : weights.largest));
    }
}

/* The errors of xi scale with the size of the outcome. Besides the scatter of the runs, they hold
 * the disagreement of SPH codes, the process's posterior variance, and the chance of the other
 * branch. */
INLINE void blend_errors(const blending *at, const forecast *sure, lanes chance, lanes novelty,
                         float (*blended)[LANES]) {
    const collml_errors *errors = &at->model->errors;
    const lanes xi = mix(sure->sides[0].xi, sure->sides[1].xi, chance);
    const lanes debris = 1 - xi - mix(sure->sides[0].second, sure->sides[1].second, chance);
    const lanes size = fused(debris * debris, splat(errors->size_debris),
                             line(xi * xi, errors->size_xi, errors->size_constant));
    const lanes scatter = lanes_exp(gather(&at->block->log_sigma[at->lane], at->count));
    const lanes systematic = line(novelty, errors->unexplored * errors->unexplored,
                                  errors->between_codes * errors->between_codes);
    const lanes gap = sure->sides[1].xi - sure->sides[0].xi;
    const lanes within = fused(scatter, scatter, systematic) * size;
    store(blended[SIGMA], lanes_sqrt(fused(chance * (1 - chance) * gap, gap, within)));
    store(blended[BRANCH_SIGMA], lanes_sqrt(within));
}

INLINE lanes draws_of(const double *draws, int count) {
    float thresholds[LANES] = {0};
    for (int i = 0; i < LANES && i < count; i++) {
        thresholds[i] = (float)smaller(draws[i], 1 - FLT_EPSILON);
    }
    return gather(thresholds, count);
}

INLINE void blend(const blending *at, const double *draws, unsigned wanted,
                  float (*blended)[LANES]) {
    const collml_block *block = at->block;
    exposure exposed[2];
    lanes outputs[COLLML_GROUP];
    gather_outputs(&block->outputs[at->lane], at->count, COLLML_NET_OUTPUTS, outputs);
    const forecast sure = {
        mix(lanes_clamp(at->law.gate, -SUREST_GATE, SUREST_GATE),
            lanes_clamp(outputs[COLLML_NET_GATE], -SUREST_GATE, SUREST_GATE), at->trust),
        {blend_side(at, outputs, 0, &exposed[0]), blend_side(at, outputs, 1, &exposed[1])}};
    const branch merger = sure.sides[0];
    const branch runner = sure.sides[1];
    const lanes likelihood = (1 + 2 * LEAST_CHANCE) / (1 + lanes_exp(-sure.gate)) - LEAST_CHANCE;
    const lanes chance =
        choose(runner.second > RUNNER_SHARE, lanes_clamp(likelihood, 0, 1), splat(0));
    const lanes threshold = draws ? draws_of(&draws[at->lane], at->count - at->lane) : splat(0.5F);
    const lanes drawn = choose(chance > threshold, splat(1), splat(0));
    const lanes weight = draws ? drawn : chance;

    const lanes second = mix(merger.second, runner.second, weight);
    const lanes runner_part = weight * runner.second / lanes_max(second, splat(1e-9F));
    store(blended[XI], mix(merger.xi, runner.xi, weight));
    store(blended[SECOND], second);
    store(blended[CORE_LARGEST], mix(merger.core_largest, runner.core_largest, weight));
    store(blended[CORE_SECOND], mix(merger.core_second, runner.core_second, runner_part));
    store(blended[P_RUNNER], chance);
    store(blended[LIKELY_XI], mix(merger.xi, runner.xi, drawn));
    if (wanted & WATER_OUTPUTS) {
        blend_water(at, exposed, (exposure){weight, runner_part}, blended);
    }

    const lanes outside = load(&block->outside[at->lane]);
    const lanes novelty = lanes_max(gather(&block->novelty[at->lane], at->count), splat(0));
    blend_errors(at, &sure, chance, novelty + lanes_min(outside, splat(1)), blended);
    store(blended[MARGIN],
          lanes_min(at->model->errors.novelty_limit - novelty, RANGE_TOLERANCE - outside));
}

INLINE void balance_composition(const collml_emulator_model *model, const collml_impact *impact,
                                float (*blended)[LANES], int i, unsigned wanted,
                                outcome_parts parts, collml_answer *out) {
    collml_impact ordered;
    if (impact->mass_ratio == 1 && model->blend.alike.end <= 1) {
        ordered = denser_first(impact);
        impact = &ordered;
    }
    collml_shift shifts[COLLML_MATERIALS] = {
        [COLLML_MATERIAL_CORE] = {blended[CORE_LARGEST][i], blended[CORE_SECOND][i]}};
    if (wanted & WATER_OUTPUTS) {
        shifts[COLLML_MATERIAL_WATER] =
            (collml_shift){blended[WATER][i] * impact->water_target +
                               blended[WATER + 1][i] * impact->water_impactor,
                           blended[WATER + 2][i] * impact->water_target +
                               blended[WATER + 3][i] * impact->water_impactor};
    }
    balance_materials(impact, parts, shifts, out);
}

/* In two passes, each of which is short enough for the processor to overlap several impacts. */
INLINE void balance_lanes(const collml_emulator_model *model, int count,
                          const collml_impact *impacts, float (*blended)[LANES], unsigned wanted,
                          collml_answer *out) {
    outcome_parts parts[LANES];
    for (int i = 0; i < count; i++) {
        parts[i] = balance_masses(&impacts[i], blended[XI][i], blended[SECOND][i], &out[i]);
        out[i].xi_sigma = blended[SIGMA][i];
        out[i].xi_branch_sigma = blended[BRANCH_SIGMA][i];
        out[i].p_runner = blended[P_RUNNER][i];
        out[i].regime = regime_of_xi(blended[LIKELY_XI][i]);
        out[i].status = blended[MARGIN][i] < 0 ? COLLML_EXTRAPOLATED : COLLML_OK;
    }
    for (int i = 0; (wanted & (CORE_OUTPUTS | WATER_OUTPUTS)) && i < count; i++) {
        balance_composition(model, &impacts[i], blended, i, wanted, parts[i], &out[i]);
    }
}

INLINE void assemble_block(const collml_emulator_model *model, int count,
                           const collml_impact *impacts, const double *draws, unsigned wanted,
                           const collml_block *block, collml_answer *out) {
    for (int lane = 0; lane < count; lane += LANES) {
        blending at = {.model = model,
                       .block = block,
                       .lane = lane,
                       .count = count,
                       .trust = gather(&block->trust[lane], count),
                       .target = 1 / feature(block, lane, COLLML_F_RATIO)};
        if (any_lane(at.trust < 1) || !model->blend.learned_second) {
            at.law = physical_law(&model->law, block, lane);
        }
        ALIGNED float blended[QUANTITIES][LANES];
        blend(&at, draws, wanted, blended);
        balance_lanes(model, count - lane < LANES ? count - lane : LANES, &impacts[lane], blended,
                      wanted, &out[lane]);
    }
}

#endif
