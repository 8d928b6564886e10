/* The stages of resolving a collision, in order. Arguments have been checked. */
#ifndef COLLML_RESOLVE_RESOLVE_H
#define COLLML_RESOLVE_RESOLVE_H

#include "models/model.h"
#include "physics/exits.h"
#include "resolve/random.h"
#include "resolve/vec3.h"

/* In contact distances: a receding pair counts as colliding within REACH, and new bodies start at
 * CLEARANCE, so they never do. */
#define REACH 1.5
#define CLEARANCE 1.6

/* Spin over M sqrt(G M R) at which a planet sheds mass: that of the fastest stable bodies of Timpe
 * et al. 2020. */
#define BREAK_UP 0.3

/* The draw that asks for the likelier outcome, without scatter. */
#define LIKELIER 0.5

enum {
    LARGEST = COLLML_PART_LARGEST,
    RUNNER = COLLML_PART_RUNNER,
    DEBRIS = COLLML_PART_DEBRIS,
    DUST = COLLML_PART_DUST
};

/* The settings, in the order of enum collml_setting_field, and what they select. */
typedef struct collml_rules {
    double G, earth_mass, inflation, radius_exponent, min_mass, model, confirmed;
    double min_runner, dust, max_fragments, max_bodies, scatter, own[COLLML_MAX_OWN];
    const collml_model_entry *entry;
    const collml_laws *laws;
} collml_rules;

typedef struct sphere {
    double mass, radius;
    vec3 pos, vel, spin;
    double fractions[COLLML_MATERIALS];
} sphere;

/* Two bodies, in the host's units, and the orbit of the impactor about the target. The rest is in
 * the pair's own units: the contact distance, the total mass and G are 1, so the escape speed at
 * contact is sqrt(2). */
typedef struct collml_pair {
    sphere bodies[2];       /* target, impactor */
    double distance, speed; /* the pair's units, in the host's */
    double energy;          /* orbital, in the host's units */
    double v_ratio, angle_deg, sin_angle;
    double infinity_squared; /* speed at infinity; negative for a bound pair */
    double closing;          /* speed at contact */
    double deflation;        /* the orbit's angular momentum at the true radii over that here */
    double spin_sizes[2];    /* over M sqrt(G M R), at the true radii */
    vec3 momentum;           /* specific angular momentum */
    vec3 normal;             /* from target to impactor at contact */
    vec3 heading;            /* the direction of motion there */
    collml_encounter encounter;
    int swapped; /* the target was given second */
} collml_pair;

/* In the order of enum collml_result_field. */
typedef struct collml_results {
    vec3 debris_axis;
    double v_ratio, angle_deg, xi, xi_sigma, p_runner, orbital_energy, energy_loss;
    double count, target, regime, status, fragments, m_largest, m_second, m_debris, speed;
    vec3 unheld;
} collml_results;

typedef struct collml_products {
    sphere parts[COLLML_PARTS];
    collml_results results;
} collml_products;

/* A part in the pair's units. The debris includes the dust. */
typedef struct piece {
    double mass, radius;
    vec3 pos, vel;
} piece;

/* Orders pair->bodies and sets the rest. Returns COLLML_OK, COLLML_NO_COLLISION (with only the
 * speed, angle and energy set) or an error. */
int collml_find_contact(const collml_rules *rules, collml_pair *pair);

/* What the model is asked about a pair that collides. */
void collml_describe_impact(const collml_rules *rules, const collml_pair *pair,
                            collml_impact *impact);

/* Moves xi at random within its branch, with the mean and spread that the answer states. */
void collml_scatter(const collml_impact *impact, random_state *random, collml_answer *answer);

/* Sets the mass, materials and radius of zeroed products, and the results about masses. */
void collml_share_masses(const collml_rules *rules, const collml_pair *pair, collml_answer *answer,
                         collml_products *products);

/* A body's radius once its mass has changed by `factor`, at the same composition. */
double collml_rescaled_radius(const collml_rules *rules, const sphere *body, double factor);

/* The most specific angular momentum that debris takes from the impact itself: that of leaving the
 * true contact distance sideways, at the speed of the impact. */
static inline double debris_leverage(double v_ratio, double inflation) {
    return larger(v_ratio, 1) * sqrt(2 / inflation);
}

/* Sets the remnants' spins. Returns, in the pair's units, the angular momentum left for orbits. */
vec3 collml_share_spin(const collml_rules *rules, const collml_pair *pair, const piece *pieces,
                       collml_products *products);

/* Sets every part's spin, position and velocity, and the results about them. */
void collml_set_motion(const collml_rules *rules, const collml_pair *pair,
                       collml_products *products);

/* Whether the debris is to be split here and now, and so need not be a body in its own right. */
static inline int makes_cloud(const collml_rules *rules, const collml_products *products) {
    const double mass = products->parts[DEBRIS].mass;
    const double room = smaller(rules->max_fragments, rules->max_bodies - products->results.count);
    return mass == 0 || (room >= 2 && 0.5 * mass >= rules->min_mass);
}

/* The radius of the shell on which fragments start, about the remnants' centre of mass. */
static inline double shell_radius(const piece *pieces) {
    return length(pieces[LARGEST].pos) +
           CLEARANCE * (pieces[LARGEST].radius + 0.8 * pieces[DEBRIS].radius);
}

/* The shell's thickness over its radius. Faster fragments start further out. */
#define SHELL_DEPTH 0.4

/* Splits the debris into at most `most` fragments, and returns their number. A cloud's fragments
 * update the results. */
int collml_make_fragments(const collml_rules *rules, int most, int is_cloud, random_state *random,
                          collml_products *products, sphere *fragments);

#endif
