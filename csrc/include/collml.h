/* collml: outcomes of planetary collisions, learned from SPH simulations.
 *
 * C99, also valid C++. Link with -lcollml. No set-up call is needed, and no function prints or
 * exits. Outside the run layer (collml/run.h), every function is thread-safe, none allocates, and
 * returned strings are constants. What is not marked otherwise exists since version 0.1.0.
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

/* enum collml_status, and the indices of inputs, outputs, materials and a body's fields. */
#include "collml/quantities.h"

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

/* Identifies the fitted numbers and the code behind a model's answers; quote it with
 * collml_version() when you publish. NULL if there is no such model. */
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

/* ---- Predicting with any inputs and outputs (since 0.2.0) ---------------------------------- */

/* Inputs besides those of enum collml_input. */
enum collml_further_input {
    COLLML_IN_DRAW = 99, /* as in collml_predict_committed; without it, the expected outcome */
    COLLML_IN_OWN = 100, /* plus k, from 0: input k that a user's model added in training */
    COLLML_MAX_OWN = 8   /* most such inputs in one model */
};

/* Predicts from the `given` inputs whose indices are listed in `inputs` and whose values are in
 * `values`, in the same order. Any other input takes its default. The first four of enum
 * collml_input and a model's own inputs have none, and must be given.
 *
 * `results` receives the `wanted` outputs listed in `outputs`, in that order, with the regime as a
 * whole number. Their values do not depend on which others are wanted, and fewer may be faster.
 *
 * Returns COLLML_OK, COLLML_EXTRAPOLATED or an error, after which the results are NaN. An index
 * that is unknown or listed twice is COLLML_BAD_INPUT or COLLML_BAD_OUTPUT. */
COLLML_API int collml_predict_general(int model, int given, const int *inputs, const double *values,
                                      int wanted, const int *outputs, double *results);

/* The same for `count` collisions, with the same bits, but faster. `values` holds `given` numbers
 * for each collision in turn, and `results` likewise `wanted`. `statuses` receives each one's
 * status, or is NULL. A bad row does not stop the others. Returns the first error, else
 * COLLML_EXTRAPOLATED if any row is, else COLLML_OK. */
COLLML_API int collml_predict_general_batch(int model, size_t count, int given, const int *inputs,
                                            const double *values, int wanted, const int *outputs,
                                            double *results, int *statuses);

/* An input's name ("water_target", or that of a model's own input), or NULL if the model has no
 * such input. */
COLLML_API const char *collml_input_name(int model, int input);

/* The index of the model's input with this name, or COLLML_BAD_INPUT or COLLML_BAD_MODEL. */
COLLML_API int collml_input_from_name(int model, const char *name);

/* An output's name ("xi", ...), or NULL if there is no such output. */
COLLML_API const char *collml_output_name(int output);

#include "collml/resolve.h"
#include "collml/run.h"

#include "collml/config.h"

#ifdef __cplusplus
}
#endif

#endif
