/* Turns a model's dimensionless answer into an outcome that conserves mass and each material. */
#ifndef COLLML_MODELS_OUTCOME_H
#define COLLML_MODELS_OUTCOME_H

#include "models/model.h"

/* In impactor masses. Anything lighter has no meaningful composition. */
#define TINY_MASS 1e-100

static inline int regime_of_xi(double xi) {
    return (xi <= 0.95) + (xi <= 0.1) + (xi < -0.1);
}

/* What a model adds to a material's mass fraction in each remnant, beyond what mixing gives. */
typedef struct collml_shift {
    double largest, second;
} collml_shift;

/* The masses of an outcome, in impactor masses, and the room that inner materials have left. */
typedef struct outcome_parts {
    double target, xi, largest, second;
    double largest_room, second_room; /* mass fractions */
    double rest_room;                 /* mass outside the largest remnant */
} outcome_parts;

/* In the largest remnant, if mass that changes hands carries its source's composition. */
static inline double mixed_fraction(double in_target, double in_impactor, double target,
                                    double xi) {
    const double accreted = larger(xi, 0);
    return in_target + (in_impactor - in_target) * (accreted / (target + accreted));
}

/* Bodies lose their outer layers first. So debris is no richer in the innermost material than the
 * richer body was, and a runner keeps at least the share of it that the square of its mass gives.
 * Of any other material, the debris is no poorer and no remnant richer than both bodies were.
 * `spare` is what mixing leaves outside the largest remnant. */
static inline collml_shift outer_layers_first(const collml_impact *impact, int material,
                                              collml_shift shift, const outcome_parts *parts,
                                              double mixed, double spare, double per_largest) {
    const double in_target = impact_fraction(impact, material, 0);
    const double in_impactor = impact_fraction(impact, material, 1);
    const double richer = larger(in_target, in_impactor);
    const double debris = 1 - parts->xi - parts->second;
    const double lowest = material == 0 ? in_impactor * (parts->second - 1) : -in_impactor;
    const double highest = material == 0 ? parts->second_room : smaller(richer, parts->second_room);
    shift.second = clamp(shift.second, lowest, highest - in_impactor);

    const double unplaced = spare - (in_impactor + shift.second) * parts->second;
    const double most = material == 0 ? richer : 1;
    const double least = material == 0 ? 0 : smaller(in_target, in_impactor);
    shift.largest = clamp(material == 0 ? shift.largest : smaller(shift.largest, richer - mixed),
                          (unplaced - most * debris) * per_largest,
                          (unplaced - least * debris) * per_largest);
    return shift;
}

/* The shift adds to the fractions that mixing gives the remnants,
 * as far as the supply of this material and the room in each body allow. */
static inline void balance_material(const collml_impact *impact, int material, collml_shift shift,
                                    outcome_parts *parts, collml_answer *out) {
    const double in_target = impact_fraction(impact, material, 0);
    const double in_impactor = impact_fraction(impact, material, 1);
    const double accreted = larger(parts->xi, 0);
    const double mixed = mixed_fraction(in_target, in_impactor, parts->target, parts->xi);
    const double spare = in_impactor * (1 - accreted) + in_target * (accreted - parts->xi);
    const double per_largest = 1 / (parts->largest + TINY_MASS);
    if (shift.largest != 0 || shift.second != 0) {
        shift = outer_layers_first(impact, material, shift, parts, mixed, spare, per_largest);
    }
    double gain =
        clamp(shift.largest, (spare - parts->rest_room) * per_largest, spare * per_largest);
    gain = clamp(gain, -mixed, parts->largest_room - mixed);
    const double in_largest = clamp(mixed + gain, 0, parts->largest_room);

    const double rest = spare - gain * parts->largest;
    const double debris_room = parts->rest_room - parts->second * parts->second_room;
    const double per_second = 1 / (parts->second + TINY_MASS);
    double in_second =
        clamp(in_impactor + shift.second, (rest - debris_room) * per_second, rest * per_second);
    in_second = parts->second > 0 ? clamp(in_second, 0, parts->second_room) : 0;

    *answer_fraction(out, material, 0) = in_largest;
    *answer_fraction(out, material, 1) = in_second;
    parts->largest_room -= in_largest;
    parts->second_room -= in_second;
    parts->rest_room -= rest;
}

/* Sets xi, the masses and the materials' fractions, each held to what is possible.
 *
 * `second` is in impactor masses, and `shifts` has an element for each material. Materials are
 * placed from the centre outward, so where a remnant cannot hold all that is asked, it loses its
 * outer layers first. */
static inline void balance_outcome(const collml_impact *impact, double xi, double second,
                                   const collml_shift *shifts, collml_answer *out) {
    const double target = 1 / larger(impact->mass_ratio, TINY_MASS);
    xi = clamp(xi, -target, 1);
    const double largest = target + xi;
    const double rest = 1 - xi;
    second = clamp(second, 0, smaller(rest, largest));

    const double m_impactor = impact->m_target * impact->mass_ratio;
    out->xi = xi;
    out->m_largest = larger(impact->m_target + xi * m_impactor, 0);
    out->m_second = smaller(second * m_impactor, out->m_largest);
    out->m_debris = (rest - second) * m_impactor;

    outcome_parts parts = {target, xi, largest, second, 1, 1, rest};
#pragma GCC unroll 8
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        if (impact_fraction(impact, material, 0) + impact_fraction(impact, material, 1) > 0) {
            balance_material(impact, material, shifts[material], &parts, out);
        } else {
            *answer_fraction(out, material, 0) = *answer_fraction(out, material, 1) = 0;
        }
    }
}

/* For a model of masses alone: nothing is stripped, p_runner is 0 or 1, the errors are 0 and the
 * status is COLLML_OK. */
collml_answer collml_outcome_from_masses(const collml_impact *impact, double xi, double second);

#endif
