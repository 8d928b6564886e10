/* The defaults and limits of the settings for resolving. */
#include "api/checks.h"
#include "api/resolve.h"

#include <math.h>

#define GAUSS_G 2.959122082855911e-4 /* au^3 / (solar mass day^2) */
#define EARTH_IN_SUNS 3.0034896e-6   /* IAU 2009 */

static const collml_rules defaults = {.G = NAN,
                                      .earth_mass = NAN,
                                      .inflation = 1,
                                      .radius_exponent = 1.0 / 3,
                                      .model = COLLML_MODEL_DEFAULT,
                                      .max_bodies = HUGE_VAL,
                                      .scatter = 1,
                                      .own = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};

static int check_array(int count, const double *settings) {
    if (!settings) {
        return COLLML_NULL_POINTER;
    }
    return count > COLLML_SETTING_EARTH_MASS && count <= COLLML_SETTING_FIELDS ? COLLML_OK
                                                                               : COLLML_BAD_SIZE;
}

int collml_settings_general(int units, int setting_count, double *settings) {
    static const struct {
        double G, earth_mass;
    } presets[] = {
        [COLLML_UNITS_SI] = {COLLML_G_SI, COLLML_EARTH_MASS_KG},
        [COLLML_UNITS_CGS] = {COLLML_G_SI * 1e3, COLLML_EARTH_MASS_KG * 1e3},
        [COLLML_UNITS_AU_DAY] = {GAUSS_G, EARTH_IN_SUNS},
        [COLLML_UNITS_AU_YEAR] = {GAUSS_G * 365.25 * 365.25, EARTH_IN_SUNS},
        [COLLML_UNITS_AU_G1] = {1, EARTH_IN_SUNS},
    };
    const int status = check_array(setting_count, settings);
    if (status < 0) {
        return status;
    }
    memcpy(settings, &defaults, (size_t)setting_count * sizeof(double));
    if (units < 0 || units > COLLML_UNITS_AU_G1) {
        return COLLML_BAD_UNITS;
    }
    settings[COLLML_SETTING_G] = presets[units].G;
    settings[COLLML_SETTING_EARTH_MASS] = presets[units].earth_mass;
    return COLLML_OK;
}

static int whole_up_to(double value, int most) {
    return within(value, 0, most) && value == (int)value;
}

int collml_read_rules(int count, const double *settings, collml_rules *rules) {
    const int status = check_array(count, settings);
    if (status < 0) {
        return status;
    }
    for (int i = 0; i < COLLML_SETTING_FIELDS; i++) {
        const size_t at = (size_t)i * sizeof(double);
        memcpy((char *)rules + at,
               i < count ? (const char *)settings + at : (const char *)&defaults + at,
               sizeof(double));
    }
    rules->laws = &collml_fitted_laws;
    if (!within(rules->G, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) ||
        !within(rules->earth_mass, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE)) {
        return COLLML_BAD_UNITS;
    }
    if (!within(rules->inflation, 1, 1e6)) {
        return COLLML_BAD_INFLATION;
    }
    if (!within(rules->radius_exponent, 0.25, 0.5) && !within(rules->radius_exponent, 0, 0)) {
        return COLLML_BAD_RADIUS_EXPONENT;
    }
    if (!within(rules->min_mass, 0, HUGE_VAL) || !within(rules->min_runner, 0, HUGE_VAL)) {
        return COLLML_BAD_MIN_MASS;
    }
    if (!within(rules->dust, 0, 1)) {
        return COLLML_BAD_DUST;
    }
    if (!whole_up_to(rules->max_fragments, COLLML_MAX_FRAGMENTS) ||
        !within(rules->max_bodies, 1, HUGE_VAL)) {
        return COLLML_BAD_MAX_COUNT;
    }
    if (!within(rules->confirmed, -HUGE_VAL, HUGE_VAL) ||
        !within(rules->scatter, -HUGE_VAL, HUGE_VAL)) {
        return COLLML_BAD_OPTION;
    }
    rules->entry =
        whole_up_to(rules->model, COLLML_MODEL_COUNT) ? collml_model_find((int)rules->model) : NULL;
    return rules->entry ? COLLML_OK : COLLML_BAD_MODEL;
}
