/* collml: outcomes of planetary collisions, learned from SPH simulations.
 *
 * C99, also valid C++. Link with -lcollml. No set-up call is needed. Every function is
 * thread-safe and none allocates, prints or exits. Returned strings are constants.
 * Everything here exists since version 0.1.0.
 */
#ifndef COLLML_H
#define COLLML_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef COLLML_BUILDING
#define COLLML_API __attribute__((visibility("default")))
#else
#define COLLML_API
#endif

/* ---- Statuses ------------------------------------------------------------------------------ */

/* Zero is success, positive a usable result with a warning, negative an error. */
enum collml_status {
    COLLML_OK = 0,
    COLLML_EXTRAPOLATED = 1, /* valid input outside the data that the model was fitted to */
    COLLML_NO_COLLISION = 2, /* the pair misses; the bodies come back untouched */
    COLLML_BAD_M_TARGET = -1,
    COLLML_BAD_MASS_RATIO = -2,
    COLLML_BAD_V_RATIO = -3,
    COLLML_BAD_ANGLE_DEG = -4,
    COLLML_BAD_CORE_TARGET = -5,
    COLLML_BAD_CORE_IMPACTOR = -6,
    COLLML_BAD_MODEL = -7,
    COLLML_BAD_DRAW = -8,
    COLLML_NULL_POINTER = -9,
    COLLML_BAD_MASS = -10,
    COLLML_BAD_RADIUS = -11,
    COLLML_BAD_CORE = -12,
    COLLML_BAD_POS = -13,
    COLLML_BAD_VEL = -14,
    COLLML_BAD_SPIN = -15,
    COLLML_BAD_UNITS = -16,
    COLLML_BAD_INFLATION = -17,
    COLLML_BAD_RADIUS_EXPONENT = -18,
    COLLML_BAD_MIN_MASS = -19,
    COLLML_BAD_MAX_COUNT = -20,
    COLLML_BAD_HIT = -21,
    COLLML_BAD_SIZE = -22 /* from Fortran only */
};

/* One sentence for any status, known or not. An error's sentence starts with the argument. */
COLLML_API const char *collml_status_message(int status);

/* ---- Models and versions ------------------------------------------------------------------- */

enum collml_model {
    COLLML_MODEL_DEFAULT = 0,       /* the emulator trained on all public SPH tables */
    COLLML_MODEL_VALENCIA2019 = 1,  /* the ensemble of Valencia, Paracha & Jackson 2019 */
    COLLML_MODEL_LS12 = 2,          /* Leinhardt & Stewart 2012 */
    COLLML_MODEL_GABRIEL_REFIT = 3, /* a refit of the form in a draft of Gabriel et al. 2020 */
    COLLML_MODEL_MERGE = 4,         /* perfect merging */
    COLLML_MODEL_COUNT = 5
};

/* The model with this name ("default", "ls12", ...), or COLLML_BAD_MODEL. */
COLLML_API int collml_model_from_name(const char *name);

/* A model's name, or NULL if there is no such model. */
COLLML_API const char *collml_model_name(int model);

/* Identifies a model's fitted numbers; quote it with collml_version() when you publish.
 * "analytic" for a model that has none, NULL if there is no such model. */
COLLML_API const char *collml_model_fingerprint(int model);

/* The library's release, "major.minor.patch". */
COLLML_API const char *collml_version(void);

/* ---- Predicting an outcome ----------------------------------------------------------------- */

/* The classes of Valencia et al. 2019. */
enum collml_regime {
    COLLML_REGIME_NONE = -1,             /* after an error */
    COLLML_REGIME_PERFECT_ACCRETION = 0, /* xi > 0.95 */
    COLLML_REGIME_PARTIAL_ACCRETION = 1, /* 0.1 < xi <= 0.95 */
    COLLML_REGIME_HIT_AND_RUN = 2,       /* |xi| <= 0.1 */
    COLLML_REGIME_EROSION = 3            /* xi < -0.1 */
};

/* A regime's name ("perfect_accretion", ...), or NULL if there is no such regime. */
COLLML_API const char *collml_regime_name(int regime);

/* Iron mass fraction of a body for which none is given. */
#define COLLML_DEFAULT_CORE 0.3

/* The masses are never negative and sum to the colliding mass. After an error every double is
 * NaN. */
typedef struct collml_outcome {
    double xi;           /* (m_largest - M_target) / M_impactor, in [-1/mass_ratio, 1] */
    double xi_sigma;     /* standard error of xi; 0 from a model that has no error estimate */
    double m_largest;    /* Earth masses */
    double m_second;     /* Earth masses, at most m_largest */
    double m_debris;     /* Earth masses */
    double core_largest; /* iron mass fraction */
    double core_second;  /* iron mass fraction; 0 if there is no second remnant */
    double p_runner;     /* probability that a second body of >= 0.1 M_impactor leaves */
    int regime;          /* enum collml_regime of the likelier (or the committed) outcome */
    int status;          /* enum collml_status of this collision */
} collml_outcome;

/* The expected outcome from the default model, for bodies that are 30% iron.
 *
 *   m_target    mass of the larger body, Earth masses, in (0, 1e30]
 *   mass_ratio  impactor over target, in (0, 1]
 *   v_ratio     speed at contact over sqrt(2 G (M_t + M_i) / (R_t + R_i)), finite and >= 0
 *   angle_deg   0 head-on to 90 grazing
 *
 * Returns out->status: COLLML_OK, COLLML_EXTRAPOLATED, the COLLML_BAD_ value of the first
 * argument out of range, or COLLML_NULL_POINTER. */
COLLML_API int collml_predict(double m_target, double mass_ratio, double v_ratio, double angle_deg,
                              collml_outcome *out);

/* As collml_predict, for any enum collml_model and iron mass fractions in [0, 1]. */
COLLML_API int collml_predict_with(int model, double m_target, double mass_ratio, double v_ratio,
                                   double angle_deg, double core_target, double core_impactor,
                                   collml_outcome *out);

/* As collml_predict_with, but one physical outcome instead of the mean of two: with a runner if
 * draw < p_runner, else without. draw is in [0, 1): a uniform random number samples the outcome,
 * and 0.5 gives the likelier one. p_runner and xi_sigma are those of collml_predict_with. */
COLLML_API int collml_predict_committed(int model, double m_target, double mass_ratio,
                                        double v_ratio, double angle_deg, double core_target,
                                        double core_impactor, double draw, collml_outcome *out);

/* collml_predict_with on arrays of `count` elements, with the same bits, but faster.
 * Either core array may be NULL for COLLML_DEFAULT_CORE; any pointer may be NULL if count is 0.
 * A bad row does not stop the others. Returns the first error, else COLLML_EXTRAPOLATED if any
 * row is, else COLLML_OK. */
COLLML_API int collml_predict_batch(int model, size_t count, const double *m_target,
                                    const double *mass_ratio, const double *v_ratio,
                                    const double *angle_deg, const double *core_target,
                                    const double *core_impactor, collml_outcome *out);

/* ---- Resolving a collision between two bodies ---------------------------------------------- */

enum collml_units {
    COLLML_UNITS_SI = 0,
    COLLML_UNITS_CGS = 1,
    COLLML_UNITS_AU_DAY = 2,  /* solar masses, au, days */
    COLLML_UNITS_AU_YEAR = 3, /* solar masses, au, Julian years */
    COLLML_UNITS_AU_G1 = 4    /* solar masses, au, and the time unit that makes G = 1 */
};

/* Start from collml_settings_init. For units of your own, then set G and earth_mass. */
typedef struct collml_settings {
    double G;               /* the gravitational constant in the host's units */
    double earth_mass;      /* one Earth mass in the host's unit */
    double inflation;       /* the host's radii over the true ones, 1 to 1e6; default 1 */
    double radius_exponent; /* radius grows as this power of mass, 0.25 to 0.5; default 1/3 */
    double min_mass;        /* lighter debris joins the largest remnant, and no fragment is
                               lighter; default 0; HUGE_VAL leaves no debris */
    int model;              /* enum collml_model; default COLLML_MODEL_DEFAULT */
    int confirmed;          /* nonzero: the host saw this pair touch during its last step, so it
                               is resolved however far it has receded; default 0 */
} collml_settings;

/* In the host's units and any one inertial frame. Magnitudes are at most 1e50 (spin 1e100). */
typedef struct collml_body {
    double mass;   /* 0 for a test particle, which is absorbed; else at least 1e-50 */
    double radius; /* at least 1e-50; a test particle's may be 0 */
    double pos[3];
    double vel[3];
    double core;    /* iron mass fraction */
    double spin[3]; /* angular momentum */
} collml_body;

/* After an error every double is NaN and count is 0. Unused bodies are all zero. */
typedef struct collml_hit {
    collml_body remnants[2]; /* the largest, which continues the target; then the runner */
    collml_body debris;      /* the rest of the mass, iron, momentum and angular momentum */
    double debris_axis[3];   /* unit vector along which the debris leaves */
    double v_ratio;          /* at contact, as in collml_predict */
    double angle_deg;        /* at contact; 90 for an orbit that passes clear */
    double xi;               /* of the committed outcome, before any debris joins a remnant */
    double xi_sigma;
    double p_runner;
    double orbital_energy; /* of the pair before: relative kinetic plus mutual potential */
    double energy_loss;    /* never negative: the new bodies' orbital energy is
                              max(orbital_energy, 0) - energy_loss */
    int count;             /* of remnants: 0, 1 or 2 */
    int target;            /* 0 if the first argument was the target, 1 if the second */
    int regime;            /* enum collml_regime; COLLML_REGIME_NONE without a collision */
    int status;
} collml_hit;

/* Default settings for an enum collml_units. Returns COLLML_OK, COLLML_NULL_POINTER, or
 * COLLML_BAD_UNITS, after which collml_resolve refuses the settings. */
COLLML_API int collml_settings_init(int units, collml_settings *settings);

/* Replaces two bodies, given in either order, by what their collision leaves.
 *
 * Speed and angle at contact come from the two-body orbit, so the pair may be approaching,
 * overlapping or just past. It is COLLML_NO_COLLISION if the orbit passes clear, if both bodies are
 * massless, or if they recede more than 1.5 contact distances apart. Every body that comes out is
 * receding and further apart than that, so no impact is resolved twice.
 *
 * `draw` is that of collml_predict_committed: 0.5 for the likelier outcome. Mass, iron, momentum,
 * centre of mass and angular momentum are conserved. `a` and `b` may point into `hit`.
 * Returns hit->status. */
COLLML_API int collml_resolve(const collml_settings *settings, const collml_body *a,
                              const collml_body *b, double draw, collml_hit *hit);

enum {
    COLLML_MAX_FRAGMENTS = 256
};

/* Splits hit->debris into equal fragments of at least settings->min_mass: as many as that,
 * max_count (at least 1) and COLLML_MAX_FRAGMENTS allow, and none without debris. Pass the settings
 * that resolved the hit. The fragments overlap nothing, conserve what collml_resolve does, and take
 * their energy from hit->energy_loss.
 *
 * Returns COLLML_OK or an error, after which *count is 0. */
COLLML_API int collml_fragment(const collml_settings *settings, const collml_hit *hit,
                               int max_count, collml_body *fragments, int *count);

#ifdef __cplusplus
}
#endif

#endif
