/* The stages of collml_resolve and collml_fragment. Arguments have been checked. */
#ifndef COLLML_RESOLVE_RESOLVE_H
#define COLLML_RESOLVE_RESOLVE_H

#include "collml.h"
#include "physics/impact.h"
#include "resolve/vec3.h"

/* In contact distances: a receding pair counts as colliding within REACH, and new bodies start at
 * CLEARANCE, so they never do. */
#define REACH 1.5
#define CLEARANCE 1.6

/* In debris radii: the room that up to COLLML_MAX_FRAGMENTS fragments need. */
#define CLOUD_RADIUS 4.5

/* The orbit of the impactor about the target. Vectors are in the pair's own units: the contact
 * distance, the total mass and G are 1, so the escape speed at contact is sqrt(2). */
typedef struct collml_contact {
    double distance, speed; /* those units, in the host's */
    double energy;          /* orbital, in the host's units */
    double v_ratio, angle_deg, sin_angle;
    double infinity_squared; /* speed at infinity; negative for a bound pair */
    vec3 momentum;           /* specific angular momentum */
    vec3 normal;             /* from target to impactor at contact */
    vec3 sideways;           /* the tangential part of the direction of motion there */
    vec3 heading;            /* that direction */
} collml_contact;

/* COLLML_OK, COLLML_NO_COLLISION (with only the speed, angle and energy set) or an error. */
int collml_find_contact(const collml_settings *settings, const collml_body *target,
                        const collml_body *impactor, collml_contact *contact);

/* Sets the bodies, their count, the debris axis and the energy loss of a zeroed hit. */
void collml_make_remnants(const collml_settings *settings, const collml_body *target,
                          const collml_body *impactor, const collml_contact *contact,
                          const collml_outcome *outcome, collml_hit *hit);

void collml_make_fragments(const collml_settings *settings, const collml_hit *hit, int count,
                           collml_body *fragments);

#endif
