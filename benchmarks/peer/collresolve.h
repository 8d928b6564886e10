/* collresolve's source package lacks its headers. These files declare what its sources use. */
#ifndef PEER_COLLRESOLVE_H
#define PEER_COLLRESOLVE_H

struct collresolve_conf;

struct collresolve_body {
    double mass, radius, pos[3], vel[3];
};

enum {
    COLLRESOLVE_MODEL_NONE,
    COLLRESOLVE_MODEL_PERFECT_MERGE,
    COLLRESOLVE_MODEL_LS2012,
    COLLRESOLVE_MODEL_SL2012,
    COLLRESOLVE_MODEL_C2019
};

enum {
    COLLRESOLVE_REGIME_MERGE = 1,
    COLLRESOLVE_REGIME_DISRUPTION,
    COLLRESOLVE_REGIME_SUPERCATASTROPHIC,
    COLLRESOLVE_REGIME_GRAZE_AND_MERGE,
    COLLRESOLVE_REGIME_HIT_AND_RUN
};

enum {
    COLLRESOLVE_ERROR_GENERAL = -6,
    COLLRESOLVE_ERROR_NO_CONF,
    COLLRESOLVE_ERROR_INCORRECT_PARAMETER,
    COLLRESOLVE_ERROR_INCORRECT_MODEL,
    COLLRESOLVE_ERROR_INCORRECT_UNIT,
    COLLRESOLVE_ERROR_NON_CROSSING
};

typedef struct collresolve_conf peer_conf;
typedef struct collresolve_body peer_body;
typedef char *peer_text(int);
typedef int peer_units(peer_conf *);
typedef double peer_quantity(peer_conf *, peer_body, peer_body);

peer_text collresolve_model_desc, collresolve_regime_desc, collresolve_error_message;
peer_units collresolve_conf_unit_si, collresolve_conf_unit_msun_au_day,
    collresolve_conf_unit_m_earth, collresolve_conf_unit_merc;
peer_quantity collresolve_specific_energy, collresolve_impact_distance, collresolve_impact_velocity,
    collresolve_escape_velocity, collresolve_infinity_velocity, collresolve_impact_parameter,
    collresolve_impact_angle;

peer_conf *collresolve_conf_new(void);
void collresolve_conf_free(peer_conf *);
int collresolve_conf_model(peer_conf *, int);
int collresolve_conf_sep_after(peer_conf *, double);
double collresolve_bulk_density(peer_conf *, double);
int collresolve_body_radius(peer_conf *, peer_body *);
void collresolve_setup(peer_conf *, peer_body *, peer_body *, double, double);
void collresolve_setup_dist(peer_conf *, peer_body *, peer_body *, double, double, double);
int collresolve_resolve(peer_conf *, peer_body, peer_body, int, peer_body *);

#endif
