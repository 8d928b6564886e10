/* How a runner leaves, fitted to the remnant velocities of the SPH grid published with SHARD. */
#ifndef COLLML_PHYSICS_RUNNER_H
#define COLLML_PHYSICS_RUNNER_H

typedef struct collml_runner_constants {
    double drag, slow_drag, bounce, small_bounce, slow_pull, torque;
} collml_runner_constants;

typedef struct collml_runner_exit {
    double speed; /* relative speed at infinity, after over before; in (0, 1] */
    /* tan(deflection / 2) / sin(angle). The deflection runs from the velocity at contact to that
     * at infinity, and is positive toward the target. */
    double turn;
    double angular_momentum; /* specific, after over before */
} collml_runner_exit;

extern const collml_runner_constants collml_runner_fit;

/* excess is v_ratio^2 - 1 and must be positive; host_excess is the same at inflated radii. */
collml_runner_exit collml_runner(const collml_runner_constants *constants, double mass_ratio,
                                 double excess, double host_excess, double sin_angle);

#endif
