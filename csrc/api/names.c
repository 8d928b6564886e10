/* The names of inputs, outputs and regimes. */
#include "models/model.h"

#include <string.h>

const char *collml_input_name(int model, int input) {
    const collml_model_entry *entry = collml_model_find(model);
    if (!entry || input < 0) {
        return NULL;
    }
    if (input < COLLML_INPUTS) {
        return collml_inputs[input].name;
    }
    if (input >= COLLML_IN_OWN && input - COLLML_IN_OWN < own_input_count(entry)) {
        return entry->own_inputs[input - COLLML_IN_OWN];
    }
    return input == COLLML_IN_DRAW ? "draw" : NULL;
}

int collml_input_from_name(int model, const char *name) {
    for (int input = 0; name && input < COLLML_IN_OWN + COLLML_MAX_OWN; input++) {
        const char *known = collml_input_name(model, input);
        if (known && strcmp(name, known) == 0) {
            return input;
        }
    }
    return collml_model_find(model) ? COLLML_BAD_INPUT : COLLML_BAD_MODEL;
}

const char *collml_output_name(int output) {
    return output >= 0 && output < COLLML_OUTPUTS ? collml_output_names[output] : NULL;
}

const char *collml_regime_name(int regime) {
    static const char *const names[] = {"perfect_accretion", "partial_accretion", "hit_and_run",
                                        "erosion"};
    return regime >= 0 && regime <= COLLML_REGIME_EROSION ? names[regime] : NULL;
}
