#include "api/checks.h"
#include "models/model.h"

#include <math.h>

#define GAUSS_G 2.959122082855911e-4 /* au^3 / (solar mass day^2) */
#define EARTH_IN_SUNS 3.0034896e-6   /* IAU 2009 */

int collml_settings_init(int units, collml_settings *settings) {
    static const struct {
        double G, earth_mass;
    } presets[] = {
        [COLLML_UNITS_SI] = {COLLML_G_SI, COLLML_EARTH_MASS_KG},
        [COLLML_UNITS_CGS] = {COLLML_G_SI * 1e3, COLLML_EARTH_MASS_KG * 1e3},
        [COLLML_UNITS_AU_DAY] = {GAUSS_G, EARTH_IN_SUNS},
        [COLLML_UNITS_AU_YEAR] = {GAUSS_G * 365.25 * 365.25, EARTH_IN_SUNS},
        [COLLML_UNITS_AU_G1] = {1, EARTH_IN_SUNS},
    };
    if (!settings) {
        return COLLML_NULL_POINTER;
    }
    const int known = units >= 0 && units <= COLLML_UNITS_AU_G1;
    *settings = (collml_settings){.G = known ? presets[units].G : NAN,
                                  .earth_mass = known ? presets[units].earth_mass : NAN,
                                  .inflation = 1,
                                  .radius_exponent = 1.0 / 3,
                                  .model = COLLML_MODEL_DEFAULT};
    return known ? COLLML_OK : COLLML_BAD_UNITS;
}

int collml_check_settings(const collml_settings *settings) {
    if (!within(settings->G, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE) ||
        !within(settings->earth_mass, SMALLEST_MAGNITUDE, LARGEST_MAGNITUDE)) {
        return COLLML_BAD_UNITS;
    }
    if (!within(settings->inflation, 1, 1e6)) {
        return COLLML_BAD_INFLATION;
    }
    if (!within(settings->radius_exponent, 0.25, 0.5)) {
        return COLLML_BAD_RADIUS_EXPONENT;
    }
    if (!within(settings->min_mass, 0, HUGE_VAL)) {
        return COLLML_BAD_MIN_MASS;
    }
    return collml_model_find(settings->model) ? COLLML_OK : COLLML_BAD_MODEL;
}
