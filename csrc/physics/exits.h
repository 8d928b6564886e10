/* How remnants spin and how the runner and the debris leave. Each law is a small neural network
 * inside a form that has the right limits, fitted to SPH runs by scripts/fit_exits.py. */
#ifndef COLLML_PHYSICS_EXITS_H
#define COLLML_PHYSICS_EXITS_H

enum {
    COLLML_LAW_FEATURES = 8,
    COLLML_LAW_UNITS = 8,
    COLLML_LAW_OUTPUTS = 8
};

typedef struct collml_law {
    float hidden_bias[COLLML_LAW_UNITS], hidden[COLLML_LAW_FEATURES][COLLML_LAW_UNITS];
    float output_bias[COLLML_LAW_OUTPUTS], output[COLLML_LAW_UNITS][COLLML_LAW_OUTPUTS];
} collml_law;

typedef struct collml_laws {
    collml_law spin, runner, debris;
} collml_laws;

extern const collml_laws collml_fitted_laws;

/* An impact as these laws see it. */
typedef struct collml_encounter {
    double mass; /* of the pair, in Earth masses */
    double mass_ratio, v_ratio, sin_angle;
    double core;     /* the pair's iron fraction */
    double spins[2]; /* of target and impactor, along the orbit's axis, over M sqrt(G M R) */
} collml_encounter;

/* A remnant's spin is a sum of the target's, the impactor's and the orbit's angular momentum. These
 * are the factors; the first is less 1, which keeps the precision of a tiny impact. */
typedef struct collml_spin_shares {
    double largest_of_target, largest_of_impactor, largest_of_orbit;
    double runner_of_impactor, runner_of_orbit;
} collml_spin_shares;

typedef struct collml_runner_exit {
    double energy;           /* squared relative speed at infinity, after over before; in (0, 1] */
    double turn;             /* what the impact adds to tan(deflection / 2) / sin(angle); the
                                deflection is positive toward the target */
    double angular_momentum; /* specific, after over before */
} collml_runner_exit;

/* Speeds are those at infinity, about the centre of mass, in mutual escape speeds. Means are
 * weighted by mass. */
typedef struct collml_debris_exit {
    double forward;      /* mean velocity along the impactor's motion at contact */
    double outward;      /* the same away from the target, over sin(angle) */
    double speed;        /* median */
    double dispersion;   /* RMS velocity about the mean */
    double beaming;      /* length of the mean unit velocity */
    double out_of_plane; /* share of the squared speed that is along the orbit's axis */
    double piece;        /* the largest piece's share of the debris */
} collml_debris_exit;

/* xi and `runner` are the largest remnant's gain and the runner's mass, in impactor masses. */
collml_spin_shares collml_spin_law(const collml_law *law, const collml_encounter *impact, double xi,
                                   double runner);

collml_runner_exit collml_runner_law(const collml_law *law, const collml_encounter *impact);

collml_debris_exit collml_debris_law(const collml_law *law, const collml_encounter *impact);

#endif
