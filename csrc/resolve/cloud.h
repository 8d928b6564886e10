/* A cloud of fragments while it is being laid out, in the pair's units. */
#ifndef COLLML_RESOLVE_CLOUD_H
#define COLLML_RESOLVE_CLOUD_H

#include "resolve/resolve.h"

typedef struct fragment {
    piece body;   /* position and velocity are relative to the debris' */
    double share; /* of the debris' mass */
    double rank;  /* of its speed: the share of the debris that is slower */
    double speed; /* at infinity; later, where it starts */
    double boost; /* raises that speed if the fragment has failed to leave */
    vec3 random;  /* a unit vector, before steering */
    vec3 heading;
} fragment;

/* A heading is a random one, flattened, plus `pull`, plus `fast_pull` for each unit by which the
 * fragment's speed exceeds the mean's. */
typedef struct steering {
    double flatness;
    vec3 pull, fast_pull;
} steering;

typedef struct cloud {
    double mass, distance, speed; /* the units, in the host's */
    piece parts[DEBRIS + 1];      /* the debris includes the dust, which moves as it does */
    vec3 origin;                  /* the remnants' centre of mass */
    vec3 axis, pole, spin;
    collml_debris_exit exit;
    double tail;   /* of the speeds above the median */
    double shell;  /* its radius */
    double time;   /* of flight beyond the shell */
    double lever;  /* the most that fragments are moved to carry angular momentum */
    double shrink; /* of the velocities about their mean, where energy is lacking */
    steering steering;
    int count;
    fragment fragments[COLLML_MAX_FRAGMENTS];
} cloud;

/* Chooses the tail that gives these fragments the law's dispersion, and returns their mean squared
 * speed over the median's. */
double collml_fit_tail(cloud *c);

void collml_draw_direction(const cloud *c, random_state *random, fragment *f);

/* Sets every fragment's position and velocity, after `steps` more steps of steering. Returns the
 * part of the cloud's specific angular momentum that they do not hold. */
vec3 collml_lay_out(cloud *c, int steps);

#endif
