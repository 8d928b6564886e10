/* collml in a C program that uses REBOUND 5. docs/rebound.md shows the build. */
#include <collml_rebound.h>
#include <stdio.h>

static void print_event(void *data, const char *event) {
    (void)data;
    fputs(event, stdout);
}

int main(void) {
    struct reb_simulation *sim = reb_simulation_create();
    reb_simulation_add(sim, (struct reb_particle){.m = 1, .r = 5e-3});
    reb_simulation_add(
        sim, (struct reb_particle){.m = 3e-7, .r = 2.3e-5, .x = 1, .vy = 1, .name = "target"});
    reb_simulation_add(sim,
                       (struct reb_particle){
                           .m = 1.5e-7, .r = 1.8e-5, .x = 1.001, .y = 4e-5, .vx = -0.25, .vy = 1});

    collml_rebound *collisions = collml_rebound_attach(sim, COLLML_UNITS_AU_G1);
    if (!collisions) {
        return 1;
    }
    const double water = 0.1;
    collml_run_describe(collml_rebound_run(collisions), "target", COLLML_BODY_WATER, 1, &water);
    collml_rebound_listen(collisions, print_event, NULL);

    const int status = reb_simulation_integrate(sim, 0.1);
    printf("%zu bodies remain\n", sim->N);
    collml_rebound_free(&collisions);
    reb_simulation_free(sim);
    return status;
}
