/* The end of a run's set-up: mistakes are refused, and the defaults that depend on the bodies are
 * fixed. */
#include "run/run.h"

/* Bulk densities, kg/m^3. Rock with its radius doubled lies below that of porous ice. */
#define POROUS_ICE 600.0
#define PUFFIEST_PLANET 30.0
#define BEYOND_ANY_PLANET 1e5

#define FLOOR_SHARE 0.1 /* of the lightest body */

/* By default, debris may fill the run to this many bodies, or this many times its first count. */
#define ROOM_FOR_DEBRIS 1000
#define GROWTH_BY_DEBRIS 4

int collml_check_choices(collml_run *run) {
    const collml_options *options = &run->options;
    const char *saved = options->text[COLLML_OPTION_FINGERPRINT];
    const char *current = collml_run_model(run)->fingerprint;
    for (int k = 0; k < own_input_count(collml_run_model(run)); k++) {
        if (!options->given[COLLML_OPTION_OWN + k]) {
            return collml_run_fail(run, COLLML_BAD_OWN_INPUT,
                                   "the model has the input %s; set the option of that name",
                                   collml_run_model(run)->own_inputs[k]);
        }
    }
    if (run->books.collisions > 0 && options->given[COLLML_OPTION_FINGERPRINT] &&
        strcmp(saved, current) != 0) {
        return collml_run_fail(run, COLLML_BAD_RUN,
                               "this run used model %s, and '%s' is now %s; use the same library, "
                               "or set the option model to go on with the new one",
                               saved, options->text[COLLML_OPTION_MODEL], current);
    }
    double body[COLLML_BODY_FIELDS] = {0};
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        body[collml_materials[k].field] = options->value[COLLML_OPTION_FRACTIONS + k];
    }
    return collml_check_composition(run, "the default body", body);
}

/* At the true radius. */
static double density_of(const collml_run *run, const collml_member *member) {
    const double radius = clamp(member->body[COLLML_BODY_RADIUS] / run->books.au * COLLML_AU_M,
                                SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) /
                          option_or(&run->options, COLLML_OPTION_INFLATION, 1);
    const double mass = member->body[COLLML_BODY_MASS] / run->books.earth_mass;
    return mass * COLLML_EARTH_MASS_KG / (4 * COLLML_PI / 3 * radius * radius * radius);
}

static int counts_for_radii(const collml_run *run, const collml_member *member) {
    return is_solid(run, member) && member->role != COLLML_ROLE_TRACER;
}

static int check_points(collml_run *run) {
    size_t solids = 0;
    size_t points = 0;
    for (size_t i = 0; i < run->count; i++) {
        if (counts_for_radii(run, run->members[i])) {
            solids++;
            points += run->members[i]->body[COLLML_BODY_RADIUS] == 0;
        }
    }
    return 2 * points > solids && points > 1
               ? collml_run_fail(run, COLLML_BAD_RUN,
                                 "%zu of %zu bodies have no radius, so they could never collide",
                                 points, solids)
               : COLLML_OK;
}

/* Most of the bodies must look right. Users may know better than we do about a few. */
int collml_check_densities(collml_run *run) {
    const int stated = run->options.given[COLLML_OPTION_INFLATION];
    const double least = stated ? PUFFIEST_PLANET : POROUS_ICE;
    const double most =
        option_or(&run->options, COLLML_OPTION_INFLATION, 1) > 1 ? BEYOND_ANY_PLANET : HUGE_VAL;
    const collml_member *odd = NULL;
    size_t checked = 0;
    size_t unlikely = 0;
    int absurd = 0;
    for (size_t i = 0; i < run->count && run->books.au > 0; i++) {
        const collml_member *member = run->members[i];
        if ((member->booked && !member->is_resized) || !counts_for_radii(run, member) ||
            member->body[COLLML_BODY_RADIUS] == 0) {
            continue;
        }
        const double density = density_of(run, member);
        checked++;
        if (density < least || density > most) {
            unlikely++;
            odd = absurd ? odd : member;
            absurd |= !stated && density < PUFFIEST_PLANET;
        }
    }
    if (odd && (absurd || 2 * unlikely >= checked)) {
        return collml_run_fail(run, COLLML_BAD_RUN,
                               "body '%.40s' would have a density of %.3g kg/m^3; set the option "
                               "inflation to your radii over the true ones (1 if they are true)",
                               odd->name, density_of(run, odd));
    }
    for (size_t i = 0; i < run->count; i++) {
        run->members[i]->is_resized = 0;
    }
    return COLLML_OK;
}

/* Tracers pull on nothing, so they count only if there is nothing else. */
static void fix_defaults(collml_run *run) {
    double lightest[2] = {HUGE_VAL, HUGE_VAL};
    double massive = 0;
    for (size_t i = 0; i < run->count; i++) {
        const collml_member *member = run->members[i];
        if (is_solid(run, member)) {
            double *least = &lightest[member->role == COLLML_ROLE_TRACER];
            *least = smaller(*least, member->body[COLLML_BODY_MASS]);
            massive++;
        }
    }
    if (massive > 0 && run->books.floor == 0) {
        run->books.floor = FLOOR_SHARE * lightest[lightest[0] == HUGE_VAL];
        run->books.most_bodies = larger(ROOM_FOR_DEBRIS, GROWTH_BY_DEBRIS * massive);
    }
}

double collml_debris_floor(const collml_run *run) {
    return run->options.given[COLLML_OPTION_MIN_FRAGMENT_MASS]
               ? smaller(run->options.value[COLLML_OPTION_MIN_FRAGMENT_MASS], LARGEST_MAGNITUDE) *
                     run->books.earth_mass
               : run->books.floor;
}

int collml_run_start(collml_run *run, double time) {
    if (!run) {
        return COLLML_NULL_POINTER;
    }
    int status = collml_check_choices(run);
    for (size_t i = 0; status == COLLML_OK && i < run->count; i++) {
        const collml_member *member = run->members[i];
        status = member->placed
                     ? collml_check_composition(run, member->name, member->body)
                     : collml_run_fail(run, COLLML_BAD_RUN,
                                       "the saved state has a body '%.100s' that the host lacks",
                                       member->name);
    }
    status = status < 0 ? status : check_points(run);
    status = status < 0 ? status : collml_check_densities(run);
    if (status < 0) {
        return status;
    }
    const collml_books before = run->books;
    fix_defaults(run);
    status = collml_settle(run, run->members, run->count, time);
    if (status < 0) {
        run->books.floor = before.floor;
        run->books.most_bodies = before.most_bodies;
        return status;
    }
    run->started = 1;
    return collml_run_set_option(run, "fingerprint", collml_run_model(run)->fingerprint);
}
