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
    COLLML_BAD_SIZE = -22,
    COLLML_BAD_WATER = -23,
    COLLML_NO_MEMORY = -24,
    COLLML_BAD_OPTION = -25,
    COLLML_BAD_NAME = -26,
    COLLML_BAD_STATE = -27,
    COLLML_BAD_FILE = -28,
    COLLML_BAD_RUN = -29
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

enum collml_body_field {
    COLLML_BODY_MASS = 0,
    COLLML_BODY_RADIUS = 1,
    COLLML_BODY_POS = 2,
    COLLML_BODY_VEL = 5,
    COLLML_BODY_CORE = 8,
    COLLML_BODY_SPIN = 9,
    COLLML_BODY_WATER = 12,
    COLLML_BODY_FIELDS = 13
};

#include "collml/resolve.h"
#if __has_include("collml/run.h")
#include "collml/run.h"
#endif

#ifdef __cplusplus
}
#endif

#endif
