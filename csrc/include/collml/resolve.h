/* Resolving a collision between two bodies. This comes with #include <collml.h>. */
#ifndef COLLML_RESOLVE_H
#define COLLML_RESOLVE_H

/* ---- The simple interface (since 0.1.0) ---------------------------------------------------- */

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
    double radius_exponent; /* radius grows as this power of mass, 0.25 to 0.5, or with 0 as
                               collml_radius does; default 1/3 */
    double min_mass;        /* lighter debris joins the largest remnant, and no fragment is
                               lighter; default 0; HUGE_VAL leaves no debris */
    int model;              /* enum collml_model; default COLLML_MODEL_DEFAULT */
    int confirmed;          /* nonzero: the host saw this pair touch during its last step, so it
                               is resolved however far it has receded, and as a graze if it is
                               near but would pass clear; default 0 */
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
 * A `draw` of exactly 0.5 gives the likelier outcome. Any other in [0, 1) samples one: it chooses
 * the branch as in collml_predict_committed, and scatters xi as xi_sigma says. Mass, iron,
 * momentum, centre of mass and angular momentum are conserved. No remnant spins above break-up; if
 * there is no debris to carry the excess away, it is the spin of a debris body of zero mass. `a`
 * and `b` may point into `hit`. Returns hit->status. */
COLLML_API int collml_resolve(const collml_settings *settings, const collml_body *a,
                              const collml_body *b, double draw, collml_hit *hit);

enum {
    COLLML_MAX_FRAGMENTS = 256
};

/* Splits hit->debris into fragments of at least settings->min_mass, heaviest first: as many as
 * that, max_count (at least 1) and COLLML_MAX_FRAGMENTS allow, and none without debris. Pass the
 * settings that resolved the hit. The fragments overlap nothing, conserve what collml_resolve does,
 * and take their energy from hit->energy_loss.
 *
 * Returns COLLML_OK or an error, after which *count is 0. */
COLLML_API int collml_fragment(const collml_settings *settings, const collml_hit *hit,
                               int max_count, collml_body *fragments, int *count);

/* ---- The general interface (since 0.2.0) --------------------------------------------------- */

/* Settings, bodies and results are arrays of doubles, whose lists of indices only ever grow. Each
 * is passed with its length: settings and fields that a shorter array lacks take their defaults,
 * and results that it lacks are left out. A length above this library's is COLLML_BAD_SIZE.
 *
 * A body is indexed by enum collml_body_field, has at least the fields of a collml_body, and obeys
 * the same limits. Under COLLML_MODEL_MERGE one of the two radii may be 0, as for a point-like
 * star.
 */

enum collml_setting_field {
    COLLML_SETTING_G = 0, /* these seven are the fields of collml_settings */
    COLLML_SETTING_EARTH_MASS = 1,
    COLLML_SETTING_INFLATION = 2,
    COLLML_SETTING_RADIUS_EXPONENT = 3,
    COLLML_SETTING_MIN_MASS = 4,
    COLLML_SETTING_MODEL = 5,
    COLLML_SETTING_CONFIRMED = 6,
    COLLML_SETTING_MIN_RUNNER = 7,    /* a lighter runner counts as debris; default 0 */
    COLLML_SETTING_DUST = 8,          /* share of the debris to set aside, 0 to 1; default 0 */
    COLLML_SETTING_MAX_FRAGMENTS = 9, /* up to COLLML_MAX_FRAGMENTS; 0, the default, leaves the
                                         debris as one body */
    COLLML_SETTING_MAX_BODIES = 10,   /* most bodies that may come out, at least 1; default no
                                         limit. Debris without room joins the runner */
    COLLML_SETTING_SCATTER = 11,      /* 0: a draw only chooses the branch; default 1 */
    COLLML_SETTING_OWN = 12,          /* COLLML_MAX_OWN values of a model's own inputs */
    COLLML_SETTING_FIELDS = 20
};

/* The bodies that come out, one after the other. One that does not exist is all zero. */
enum collml_part_entry {
    COLLML_PART_LARGEST = 0, /* continues the target */
    COLLML_PART_RUNNER = 1,  /* continues the impactor */
    COLLML_PART_DEBRIS = 2,  /* after splitting, only the sum of the fragments */
    COLLML_PART_DUST = 3,    /* the dust's mass and materials, at its centre of mass */
    COLLML_PARTS = 4         /* the fragments, heaviest first, follow this many bodies */
};

enum collml_result_field {
    COLLML_RESULT_DEBRIS_AXIS = 0, /* three components; up to STATUS, as in collml_hit */
    COLLML_RESULT_V_RATIO = 3,
    COLLML_RESULT_ANGLE_DEG = 4,
    COLLML_RESULT_XI = 5,
    COLLML_RESULT_XI_SIGMA = 6,
    COLLML_RESULT_P_RUNNER = 7,
    COLLML_RESULT_ORBITAL_ENERGY = 8,
    COLLML_RESULT_ENERGY_LOSS = 9,
    COLLML_RESULT_COUNT = 10,
    COLLML_RESULT_TARGET = 11,
    COLLML_RESULT_REGIME = 12,
    COLLML_RESULT_STATUS = 13,
    COLLML_RESULT_FRAGMENTS = 14, /* how many follow the parts */
    COLLML_RESULT_M_LARGEST = 15, /* the drawn outcome before any floor or limit; host's unit */
    COLLML_RESULT_M_SECOND = 16,
    COLLML_RESULT_M_DEBRIS = 17,
    COLLML_RESULT_SPEED = 18,  /* relative speed at contact, at the true radii */
    COLLML_RESULT_UNHELD = 19, /* three components: the angular momentum that no part holds */
    COLLML_RESULT_FIELDS = 22
};

/* The first `setting_count` default settings for an enum collml_units. Returns as
 * collml_settings_init does, or COLLML_BAD_SIZE. */
COLLML_API int collml_settings_general(int units, int setting_count, double *settings);

/* As collml_resolve, for bodies of any materials. `bodies` receives COLLML_PARTS bodies of `fields`
 * each and then the fragments, so it needs room for COLLML_PARTS + max_fragments bodies.
 *
 * With max_fragments above 0, debris under min_mass goes back to the remnants that lost it. The
 * fragments start as near the impact as they can, and angular momentum that they could hold only
 * from afar is COLLML_RESULT_UNHELD. The remnants, fragments, dust and that together conserve mass,
 * each material, momentum, centre of mass and angular momentum. Fragments always leave, so
 * energy_loss can be slightly negative after the slowest impacts. After an error the parts and
 * results are NaN, but for the status and zero counts. */
COLLML_API int collml_resolve_general(int setting_count, const double *settings, int fields,
                                      const double *a, const double *b, double draw, double *bodies,
                                      int result_count, double *results);

/* collml_resolve_general for `count` pairs, with the same bits, but faster. Each array holds one
 * pair's values after another's. `draws` may be NULL for 0.5. A bad pair does not stop the others.
 * Returns the first error, else the highest status. */
COLLML_API int collml_resolve_batch(int setting_count, const double *settings, size_t count,
                                    int fields, const double *a, const double *b,
                                    const double *draws, double *bodies, int result_count,
                                    double *results);

/* As collml_fragment, for the parts and results of a call that left the debris whole. */
COLLML_API int collml_fragment_general(int setting_count, const double *settings, int fields,
                                       const double *bodies, int result_count,
                                       const double *results, int max_count, double *fragments,
                                       int *count);

/* The radius in Earth radii (6371 km) of a solid body of `mass` Earth masses, with these mass
 * fractions of iron and water. The relation is fitted up to 20 Earth masses: above that the status
 * is COLLML_EXTRAPOLATED. After an error, *radius is NaN. */
COLLML_API int collml_radius(double mass, double core, double water, double *radius);

/* collml_radius on arrays of `count` elements. Returns the first error, else the highest status. */
COLLML_API int collml_radius_batch(size_t count, const double *mass, const double *core,
                                   const double *water, double *radius);

#endif
