/* collml as the collision callback of REBOUND 5's C interface. docs/integrators.md shows the build.
 * Every body is 30% iron, and debris stays with the largest remnant. */
#include <collml.h>
#include <math.h>
#include <rebound.h>
#include <stdio.h>

static collml_body body_of(const struct reb_particle *p) {
    return (collml_body){.mass = p->m,
                         .radius = p->r,
                         .pos = {p->x, p->y, p->z},
                         .vel = {p->vx, p->vy, p->vz},
                         .core = COLLML_DEFAULT_CORE};
}

static void become(struct reb_particle *p, const collml_body *body) {
    p->m = body->mass;
    p->r = body->radius;
    p->x = body->pos[0], p->y = body->pos[1], p->z = body->pos[2];
    p->vx = body->vel[0], p->vy = body->vel[1], p->vz = body->vel[2];
}

static enum REB_COLLISION_RESOLVE_OUTCOME resolve(struct reb_simulation *sim,
                                                  struct reb_collision c) {
    collml_settings settings;
    collml_settings_init(COLLML_UNITS_AU_G1, &settings);
    settings.min_mass = HUGE_VAL;
    if (c.p1 == 0 || c.p2 == 0) {
        settings.model = COLLML_MODEL_MERGE; /* the star */
    }
    struct reb_particle *pair[] = {&sim->particles[c.p1], &sim->particles[c.p2]};
    const collml_body a = body_of(pair[0]);
    const collml_body b = body_of(pair[1]);
    collml_hit hit;
    if (collml_resolve(&settings, &a, &b, 0.5, &hit) < 0) {
        reb_simulation_error(sim, collml_status_message(hit.status));
        sim->status = REB_STATUS_GENERIC_ERROR;
    }
    /* REBOUND lists a pair twice; the second time, a runner is already leaving. */
    if (hit.status < 0 || hit.status == COLLML_NO_COLLISION) {
        return REB_COLLISION_RESOLVE_OUTCOME_REMOVE_NONE;
    }
    printf("%s at %.2f v_esc\n", collml_regime_name(hit.regime), hit.v_ratio);
    become(pair[hit.target], &hit.remnants[0]);
    if (hit.count == 2) {
        become(pair[1 - hit.target], &hit.remnants[1]);
        return REB_COLLISION_RESOLVE_OUTCOME_REMOVE_NONE;
    }
    return hit.target ? REB_COLLISION_RESOLVE_OUTCOME_REMOVE_P1
                      : REB_COLLISION_RESOLVE_OUTCOME_REMOVE_P2;
}

int main(void) {
    struct reb_simulation *sim = reb_simulation_create();
    sim->collision = REB_COLLISION_DIRECT;
    sim->collision_resolve = resolve;
    reb_simulation_add(sim, (struct reb_particle){.m = 1, .r = 5e-3});
    reb_simulation_add(sim, (struct reb_particle){.m = 3e-7, .r = 2.3e-5, .x = 1, .vy = 1});
    reb_simulation_add(sim,
                       (struct reb_particle){
                           .m = 1.5e-7, .r = 1.8e-5, .x = 1.001, .y = 4e-5, .vx = -0.25, .vy = 1});
    const int status = reb_simulation_integrate(sim, 0.1);
    printf("%zu bodies remain\n", sim->N);
    reb_simulation_free(sim);
    return status;
}
