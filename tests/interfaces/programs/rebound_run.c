/* Runs start.bin under the integrator that is named, which it sets after attaching. */
#include <collml_rebound.h>

int main(int count, char **arguments) {
    struct reb_simulation *sim = reb_simulation_create_from_file("start.bin", -1);
    collml_rebound *collisions = collml_rebound_attach(sim, COLLML_UNITS_AU_G1);
    collml_run *run = collml_rebound_run(collisions);
    const double water = 0.25;
    if (count != 2 || collml_run_set_option(run, "inflation", "300") < 0 ||
        collml_run_set_option(run, "seed", "4") < 0 || collml_run_log_to(run, "c.log") < 0 ||
        collml_run_describe(run, "b3", COLLML_BODY_WATER, 1, &water) < 0) {
        return 1;
    }
    reb_simulation_set_integrator(sim, arguments[1]);
    const int status = reb_simulation_integrate(sim, 6);
    reb_simulation_save_to_file(sim, "end.bin");
    reb_simulation_free(sim);
    collml_rebound_free(&collisions);
    return status;
}
