#include "models/model.h"

#include <string.h>

static const struct {
    const char *name;
    const collml_model_entry *entry;
} models[COLLML_MODEL_COUNT] = {
    [COLLML_MODEL_DEFAULT] = {"default", &collml_model_default},
    [COLLML_MODEL_VALENCIA2019] = {"valencia2019", &collml_model_valencia2019},
    [COLLML_MODEL_LS12] = {"ls12", &collml_model_ls12},
    [COLLML_MODEL_GABRIEL_REFIT] = {"gabriel_refit", &collml_model_gabriel_refit},
    [COLLML_MODEL_MERGE] = {"merge", &collml_model_merge},
};

const collml_model_entry *collml_model_find(int model) {
    return model >= 0 && model < COLLML_MODEL_COUNT ? models[model].entry : NULL;
}

int collml_model_from_name(const char *name) {
    for (int model = 0; name && model < COLLML_MODEL_COUNT; model++) {
        if (strcmp(name, models[model].name) == 0) {
            return model;
        }
    }
    return COLLML_BAD_MODEL;
}

const char *collml_model_name(int model) {
    return collml_model_find(model) ? models[model].name : NULL;
}

const char *collml_model_fingerprint(int model) {
    const collml_model_entry *entry = collml_model_find(model);
    return entry ? entry->fingerprint : NULL;
}

const char *collml_version(void) {
    return COLLML_VERSION;
}
