#ifndef COLLML_RESOLVE_VEC3_H
#define COLLML_RESOLVE_VEC3_H

#include <math.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 from(const double *values) {
    return (vec3){values[0], values[1], values[2]};
}

static inline void put(double *values, vec3 v) {
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
}

static inline vec3 scaled(double factor, vec3 v) {
    return (vec3){factor * v.x, factor * v.y, factor * v.z};
}

/* a + factor * b */
static inline vec3 plus(vec3 a, double factor, vec3 b) {
    return (vec3){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline vec3 minus(vec3 a, vec3 b) {
    return plus(a, -1, b);
}

static inline double dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double squared(vec3 v) {
    return dot(v, v);
}

static inline double length(vec3 v) {
    return sqrt(squared(v));
}

static inline vec3 unit(vec3 v) {
    return scaled(1 / length(v), v);
}

/* v, shortened to `most` if it is longer. */
static inline vec3 limited(vec3 v, double most) {
    return squared(v) > most * most ? scaled(most / length(v), v) : v;
}

/* The part of v that is square to the unit vector `axis`. */
static inline vec3 across(vec3 v, vec3 axis) {
    return plus(v, -dot(v, axis), axis);
}

/* A unit vector square to the unit vector `axis`: toward v, unless v is shorter than `rounding`
 * across it. */
static inline vec3 unit_across(vec3 v, vec3 axis, double rounding) {
    const vec3 side = across(v, axis);
    const vec3 any = fabs(axis.x) < 0.6 ? (vec3){1, 0, 0} : (vec3){0, 1, 0};
    return unit(across(squared(side) > rounding * rounding ? side : any, axis));
}

#endif
