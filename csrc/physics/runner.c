#include "physics/runner.h"

#include <math.h>

/* From scripts/fit_runner.py; a test checks that they are its result. */
const collml_runner_constants collml_runner_fit = {1.869, 3.775, 1.302, 0.326, 1.535, 0.070};

/* Every correction vanishes with the overlap, which leaves the undisturbed hyperbola. */
collml_runner_exit collml_runner(const collml_runner_constants *constants, double mass_ratio,
                                 double excess, double host_excess, double sin_angle) {
    const double overlap = 1 - sin_angle;
    const double drag =
        overlap * overlap * (constants->drag * overlap * excess + constants->slow_drag);
    collml_runner_exit exit;
    exit.speed = excess / (excess + drag);
    const double leaving = exit.speed * exit.speed * host_excess;
    const double focusing = sqrt(1 + leaving) + sqrt(leaving);
    const double bounce = constants->bounce + constants->small_bounce * (1 - mass_ratio);
    exit.turn = 1 / (focusing * focusing) +
                overlap * (constants->slow_pull / (1 + excess) - bounce * overlap);
    exit.angular_momentum = 1 - constants->torque * overlap / (overlap + 0.1);
    return exit;
}
