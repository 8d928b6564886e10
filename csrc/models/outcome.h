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

/* A constant that the compiler cannot see. Against a visible one it turns `smaller` and `larger`
 * into branches, which a processor mispredicts. */
static inline double hidden(double value) {
#ifdef __x86_64__
    __asm__("" : "+x"(value));
#endif
    return value;
}

/* The masses of an outcome, in impactor masses, and the room that inner materials have left. */
typedef struct outcome_parts {
    double xi, largest, second;
    double accreted, accreted_share; /* the impactor's mass in the largest remnant, and its share */
    double per_largest, per_second;
    double largest_room, second_room; /* mass fractions */
    double rest_room;                 /* mass outside the largest remnant */
} outcome_parts;

/* In the largest remnant, if mass that changes hands carries its source's composition. */
static inline double mixed_fraction(const collml_impact *impact, int material,
                                    const outcome_parts *parts) {
    const double in_target = impact_fraction(impact, material, 0);
    return in_target + (impact_fraction(impact, material, 1) - in_target) * parts->accreted_share;
}

/* Bodies lose their outer layers first. So debris is no richer in the innermost material than the
 * richer body was, and a runner is no poorer than if it had swapped its loss with the target. In
 * any other material, debris is no poorer than the poorer body, and no remnant richer than the
 * richer. `spare` is what mixing leaves outside the largest remnant. */
static inline collml_shift outer_layers_first(const collml_impact *impact, int material,
                                              collml_shift shift, const outcome_parts *parts,
                                              double mixed, double spare) {
    const double in_target = impact_fraction(impact, material, 0);
    const double in_impactor = impact_fraction(impact, material, 1);
    const double richer = larger(in_target, in_impactor);
    const double debris = 1 - parts->xi - parts->second;
    const int inner = material == 0;
    const double poorer = smaller(in_target, in_impactor);
    const double intact = smaller(parts->second * (1 / COLLML_RUNNER_SHARE), hidden(1));
    const double lowest =
        inner ? (poorer * intact - in_impactor) * larger(1 - parts->second, hidden(0))
              : -in_impactor;
    const double highest = inner ? parts->second_room : smaller(richer, parts->second_room);
    shift.second = clamp(shift.second, lowest, highest - in_impactor);

    const double unplaced = spare - (in_impactor + shift.second) * parts->second;
    const double most = inner ? richer * debris : debris;
    const double least = inner ? 0 : poorer * debris;
    shift.largest =
        clamp(inner ? shift.largest : smaller(shift.largest, richer - mixed),
              (unplaced - most) * parts->per_largest, (unplaced - least) * parts->per_largest);
    return shift;
}

/* The shift adds to the fractions that mixing gives the remnants, as far as the supply of this
 * material and the room in each body allow. */
static inline __attribute__((always_inline)) void
balance_material(const collml_impact *impact, int material, const collml_shift *shifts,
                 outcome_parts *parts, collml_answer *out) {
    const double zero = hidden(0);
    const double in_target = impact_fraction(impact, material, 0);
    const double in_impactor = impact_fraction(impact, material, 1);
    const double accreted = parts->accreted;
    const double mixed = mixed_fraction(impact, material, parts);
    const double spare = in_impactor * (1 - accreted) + in_target * (accreted - parts->xi);
    const collml_shift shift =
        shifts ? outer_layers_first(impact, material, shifts[material], parts, mixed, spare)
               : (collml_shift){0, 0};
    double gain = clamp(shift.largest, (spare - parts->rest_room) * parts->per_largest,
                        spare * parts->per_largest);
    gain = clamp(gain, -mixed, parts->largest_room - mixed);
    const double in_largest = clamp(mixed + gain, zero, parts->largest_room);

    const double rest = spare - gain * parts->largest;
    const double debris_room = parts->rest_room - parts->second * parts->second_room;
    double in_second = clamp(in_impactor + shift.second, (rest - debris_room) * parts->per_second,
                             rest * parts->per_second);
    in_second = clamp(in_second, zero, parts->second_room);

    *answer_fraction(out, material, 0) = in_largest;
    *answer_fraction(out, material, 1) = in_second;
    parts->largest_room -= in_largest;
    parts->second_room -= in_second;
    parts->rest_room -= rest;
}

/* Sets xi and the masses, each held to what is possible. `second` is in impactor masses. */
static inline outcome_parts balance_masses(const collml_impact *impact, double xi, double second,
                                           collml_answer *out) {
    const double zero = hidden(0);
    const double one = hidden(1);
    const double target = 1 / larger(impact->mass_ratio, hidden(TINY_MASS));
    xi = clamp(xi, -target, one);
    const double largest = target + xi;
    const double rest = 1 - xi;
    second = clamp(second, zero, smaller(rest, largest));

    const double m_impactor = impact->m_target * impact->mass_ratio;
    out->xi = xi;
    out->m_largest = larger(impact->m_target + xi * m_impactor, zero);
    out->m_second = smaller(second * m_impactor, out->m_largest);
    out->m_debris = (rest - second) * m_impactor;
    const double accreted = larger(xi, zero);
    return (outcome_parts){.xi = xi,
                           .largest = largest,
                           .second = second,
                           .accreted = accreted,
                           .accreted_share = accreted / (target + accreted),
                           .per_largest = 1 / (largest + TINY_MASS),
                           .per_second = 1 / (second + TINY_MASS),
                           .largest_room = one,
                           .second_room = hidden(second > 0),
                           .rest_room = rest};
}

/* `shifts` has an element for each material, or is NULL for plain mixing. Materials are placed from
 * the centre outward, so a remnant that cannot hold all that is asked loses its outer layers. */
static inline __attribute__((always_inline)) void balance_materials(const collml_impact *impact,
                                                                    outcome_parts parts,
                                                                    const collml_shift *shifts,
                                                                    collml_answer *out) {
#pragma GCC unroll 8
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        if (impact_fraction(impact, material, 0) + impact_fraction(impact, material, 1) > 0) {
            balance_material(impact, material, shifts, &parts, out);
        } else {
            *answer_fraction(out, material, 0) = *answer_fraction(out, material, 1) = 0;
        }
    }
}

static inline void balance_outcome(const collml_impact *impact, double xi, double second,
                                   const collml_shift *shifts, collml_answer *out) {
    balance_materials(impact, balance_masses(impact, xi, second, out), shifts, out);
}

/* For a model of masses alone: nothing is stripped, p_runner is 0 or 1, the errors are 0 and the
 * status is COLLML_OK. */
collml_answer collml_outcome_from_masses(const collml_impact *impact, double xi, double second);

#endif
