/* The model's uncertainty, as a random change of its answer. */
#include "models/outcome.h"
#include "resolve/resolve.h"

/* The method of Marsaglia & Tsang 2000. */
static double random_gamma(double shape, random_state *random) {
    const double boost = shape < 1 ? pow(random_uniform(random), 1 / larger(shape, 1e-30)) : 1;
    const double mode = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    for (;;) {
        const double size = sqrt(-2 * log(random_uniform(random)));
        const double normal = size * cos(2 * COLLML_PI * random_uniform(random));
        const double root = 1 + normal / sqrt(9 * mode);
        const double cube = root * root * root;
        const double square = normal * normal;
        const double trial = random_uniform(random);
        if (root > 0 && (trial < 1 - 0.0331 * square * square ||
                         log(trial) < square / 2 + mode * (1 - cube + log(cube)))) {
            return boost * mode * cube;
        }
    }
}

/* A beta distribution has any mean between two bounds, so the bounds bring no bias. Its variance is
 * held to half of the most that they allow, which would put every draw on a bound. */
static double random_between(double low, double high, double mean, double sigma,
                             random_state *random) {
    const double weight = larger((mean - low) * (high - mean) / (sigma * sigma) - 1, 1);
    const double above = random_gamma(weight * ((mean - low) / (high - low)), random);
    const double below = random_gamma(weight * ((high - mean) / (high - low)), random);
    return high - (high - low) * (below / (above + below));
}

void collml_scatter(const collml_impact *impact, random_state *random, collml_answer *answer) {
    const double target = 1 / impact->mass_ratio; /* masses here are in impactor masses */
    const double second = answer->m_second / impact->m_target * target;
    const double rest = 1 - answer->xi;
    const double least = second >= COLLML_RUNNER_SHARE ? COLLML_RUNNER_SHARE * (1 + 1e-9) : 0;
    const double low = least - target;
    const double high = least > 0 ? 1 - rest * least / second : 1;
    if (answer->xi_branch_sigma < 1e-9 || answer->xi < low + 1e-9 || answer->xi > high - 1e-9) {
        return;
    }
    const double xi = random_between(low, high, answer->xi, answer->xi_branch_sigma, random);

    /* The runner and the debris change in proportion, and so does the sorting of materials. */
    const double growth = (1 - xi) / rest;
    const double most = least > 0 ? larger(second, 1) : second;
    collml_shift shifts[COLLML_MATERIALS] = {{0, 0}};
    collml_answer mixed;
    balance_outcome(impact, answer->xi, second, shifts, &mixed);
    for (int material = 0; material < COLLML_MATERIALS; material++) {
        const double gain =
            *answer_fraction(answer, material, 0) - *answer_fraction(&mixed, material, 0);
        shifts[material].largest =
            gain * growth * (target + answer->xi) / (target + xi + TINY_MASS);
        shifts[material].second =
            *answer_fraction(answer, material, 1) - impact_fraction(impact, material, 1);
    }
    balance_outcome(impact, xi, smaller(second * growth, most), shifts, answer);
    answer->regime = regime_of_xi(answer->xi);
}
