/* collml in a C program that uses REBOUND 5, since version 0.2.0:
 *
 *     collml_rebound *collisions = collml_rebound_attach(sim, COLLML_UNITS_AU_G1);
 *     reb_simulation_integrate(sim, 1e6);
 *     collml_rebound_free(&collisions);
 *
 * collml/rebound.h has the functions that take the handle, and docs/rebound.md the rules.
 */
#ifndef COLLML_REBOUND_H
#define COLLML_REBOUND_H

#include <collml/rebound.h>
#include <rebound.h>

extern const char *reb_version_str; /* rebound.h does not declare it in every release */

static collml_rebound_registry collml_rebound_handles;

static void collml_rebound_on_free(void *state) {
    collml_rebound_free_integrator(&collml_rebound_handles, state);
}

/* As collml_rebound_attach, in units of your own: those of collml_run_create. */
static inline collml_rebound *collml_rebound_attach_in(struct reb_simulation *sim,
                                                       double earth_mass, double au) {
    collml_rebound_layout at;
    at.version = reb_version_str;
    at.particle_size = sizeof(struct reb_particle);
    at.particle_m = offsetof(struct reb_particle, m);
    at.particle_name = offsetof(struct reb_particle, name);
#define COLLML_AT(ours, theirs) at.ours = offsetof(struct reb_simulation, theirs)
#define COLLML_SAME(field) COLLML_AT(field, field)
    COLLML_SAME(t), COLLML_SAME(G), COLLML_SAME(softening), COLLML_SAME(dt);
    COLLML_SAME(dt_last_done), COLLML_SAME(steps_done), COLLML_SAME(is_synchronized);
    COLLML_SAME(did_modify_particles), COLLML_SAME(N), COLLML_SAME(particles), COLLML_SAME(N_var);
    COLLML_SAME(N_active), COLLML_SAME(testparticle_type), COLLML_SAME(name_list);
    COLLML_SAME(N_name_list), COLLML_SAME(name_hash_table), COLLML_SAME(status);
    COLLML_SAME(exit_max_distance), COLLML_SAME(energy_offset), COLLML_SAME(N_targets);
    COLLML_SAME(collision), COLLML_SAME(boundary), COLLML_SAME(gravity);
    COLLML_SAME(gravity_custom), COLLML_SAME(additional_forces), COLLML_SAME(heartbeat);
    COLLML_SAME(pre_timestep_modifications), COLLML_SAME(post_timestep_modifications);
    COLLML_SAME(collision_resolve), COLLML_SAME(root_size);
    COLLML_AT(python_units, python_unit_l), COLLML_AT(N_ghost, N_ghost_x);
    COLLML_AT(integrator_name, integrator.name), COLLML_AT(integrator_state, integrator.state);
    COLLML_AT(integrator_step, integrator.callbacks.step);
    COLLML_AT(integrator_free, integrator.callbacks.free);
    COLLML_AT(integrator_will_remove_particle, integrator.callbacks.will_remove_particle);
#undef COLLML_SAME
#undef COLLML_AT
    at.ias15_N_allocated = offsetof(struct reb_integrator_ias15_state, N_allocated);
    at.mercurius_safe_mode = offsetof(struct reb_integrator_mercurius_state, safe_mode);
    at.mercurius_com_pos = offsetof(struct reb_integrator_mercurius_state, com_pos);
    at.mercurius_N_allocated_dcrit =
        offsetof(struct reb_integrator_mercurius_state, N_allocated_dcrit);
    at.add = (void (*)(void))reb_simulation_add;
    at.remove_particle = (void (*)(void))reb_simulation_remove_particle;
    at.synchronize = (void (*)(void))reb_simulation_synchronize;
    at.error = (void (*)(void))reb_simulation_error;
    at.registry = &collml_rebound_handles;
    at.free_integrator = collml_rebound_on_free;

    collml_rebound *attached = NULL;
    if (collml_rebound_create(&at, sim, earth_mass, au, &attached) < 0) {
        reb_simulation_error(sim, collml_rebound_error(attached));
        collml_rebound_free(&attached);
    }
    return attached;
}

/* Lets collml find and resolve the collisions of a simulation, new or reloaded, whose units are an
 * enum collml_units. After an error, which goes through reb_simulation_error, it returns NULL. */
static inline collml_rebound *collml_rebound_attach(struct reb_simulation *sim, int units) {
    collml_settings settings;
    if (collml_settings_init(units, &settings) < 0 || sim->G < 0.99 * settings.G ||
        sim->G > 1.01 * settings.G) {
        reb_simulation_error(sim, "collml: the units do not match the simulation's G");
        return NULL;
    }
    return collml_rebound_attach_in(sim, settings.earth_mass, collml_au_in(units));
}

#endif
