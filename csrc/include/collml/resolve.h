/* Resolving a collision between two bodies. This comes with #include <collml.h>. */
#ifndef COLLML_RESOLVE_H
#define COLLML_RESOLVE_H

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

#endif
