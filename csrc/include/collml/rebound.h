/* The library's side of the REBOUND adapter, since version 0.2.0.
 *
 * C programs include <collml_rebound.h>, and Python calls collml.rebound.attach. The library is not
 * built against REBOUND, so those two tell it where REBOUND keeps things.
 */
#ifndef COLLML_REBOUND_HOST_H
#define COLLML_REBOUND_HOST_H

#include "collml.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct collml_rebound collml_rebound;

/* ---- For users ----------------------------------------------------------------------------- */

/* The run behind the simulation, brought up to date with its particles. Use it to set options and
 * the log, to describe bodies, and to read bodies and ledgers. NULL after an error, which
 * collml_rebound_error then gives. */
COLLML_API collml_run *collml_rebound_run(collml_rebound *attached);

/* The name that the run knows particle `index` by, or NULL after an error. Unlike
 * collml_rebound_run, this updates only that body, and so takes no longer in a large simulation. */
COLLML_API const char *collml_rebound_name(collml_rebound *attached, size_t index);

/* A sentence about the last error; "" if there has been none. */
COLLML_API const char *collml_rebound_error(const collml_rebound *attached);

/* Has `listen` called with collml_run_event after each collision. It must leave the run and the
 * simulation as they are. */
COLLML_API void collml_rebound_listen(collml_rebound *attached,
                                      void (*listen)(void *data, const char *event), void *data);

/* Leaves collisions to REBOUND again. The simulation keeps the state, for a later attach. */
COLLML_API void collml_rebound_detach(collml_rebound *attached);

/* Frees the handle and sets it to NULL, just before or after the simulation is freed. To go on
 * using the simulation, detach first. */
COLLML_API void collml_rebound_free(collml_rebound **attached);

/* ---- For the two bindings ------------------------------------------------------------------ */

/* All zero at first. It lets an integrator's destructor find its handle. */
typedef struct collml_rebound_registry {
    collml_rebound *first;
    int lock;
} collml_rebound_registry;

/* Byte offsets, named after REBOUND's fields, and REBOUND's functions. */
typedef struct collml_rebound_layout {
    const char *version;
    size_t particle_size, particle_m, particle_name;
    size_t t, G, softening, dt, dt_last_done, steps_done, is_synchronized, did_modify_particles, N,
        particles, N_var, N_active, testparticle_type, name_list, N_name_list, name_hash_table,
        status, exit_max_distance, energy_offset, python_units, N_ghost, N_targets, collision,
        root_size, boundary, gravity, gravity_custom, additional_forces, pre_timestep_modifications,
        post_timestep_modifications, heartbeat, collision_resolve;
    size_t integrator_name, integrator_step, integrator_free, integrator_will_remove_particle,
        integrator_state;
    size_t ias15_N_allocated, mercurius_safe_mode, mercurius_N_allocated_dcrit, mercurius_com_pos;
    void (*add)(void), (*remove_particle)(void), (*synchronize)(void), (*error)(void);
    collml_rebound_registry *registry;
    void (*free_integrator)(void *state); /* passes on to collml_rebound_free_integrator */
} collml_rebound_layout;

/* Takes over a simulation's collisions, going on from its saved state if it has one. `earth_mass`
 * and `au` are as for collml_run_create; with an `earth_mass` of 0 they are those of the state.
 * Unless memory ran out, *attached is a handle even after an error, for its message. */
COLLML_API int collml_rebound_create(const collml_rebound_layout *layout, void *simulation,
                                     double earth_mass, double au, collml_rebound **attached);

/* Makes the checks of the next step that do not need the bodies. */
COLLML_API int collml_rebound_check(collml_rebound *attached);

COLLML_API void collml_rebound_free_integrator(collml_rebound_registry *registry, void *state);

/* Enters the totals of a simulation that collml 0.1.0 saved. */
COLLML_API void collml_rebound_carry_over(collml_rebound *attached, int collisions,
                                          int extrapolated, double dust, double iron_dust);

/* Takes the default model from a library that collml 0.1.0 compiled. Both must outlive the handle.
 */
COLLML_API void collml_rebound_borrow_model(collml_rebound *attached,
                                            void (*predict_committed)(void),
                                            const char *fingerprint);

#ifdef __cplusplus
}
#endif

#endif
