/* A run's state in a file of its own. */
#include "run/run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGEST_STATE 500000000 /* bytes; about three million bodies */

int collml_run_save(collml_run *run, const char *path) {
    if (!run || !path) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    collml_text *scratch = &run->lines;
    collml_text_clear(scratch);
    collml_text_put(scratch, path);
    collml_text_put(scratch, ".part");
    const char *state = collml_run_state(run);
    if (!state || scratch->failed) {
        return collml_run_refuse(run, COLLML_NO_MEMORY);
    }
    FILE *file = fopen(scratch->data, "wb");
    const int written = file && fputs(state, file) >= 0;
    if (file && fclose(file) == 0 && written && rename(scratch->data, path) == 0) {
        return COLLML_OK;
    }
    collml_run_fail(run, COLLML_BAD_FILE, "the state cannot be saved (%s): %s", strerror(errno),
                    path);
    remove(scratch->data);
    return COLLML_BAD_FILE;
}

int collml_run_load(collml_run *run, const char *path) {
    if (!run || !path) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    FILE *file = fopen(path, "rb");
    collml_text state = {0};
    collml_text_clear(&state);
    char block[4096];
    size_t size = 0;
    while (file && !state.failed && state.size < LARGEST_STATE &&
           (size = fread(block, 1, sizeof block, file)) > 0) {
        collml_text_add(&state, block, size);
    }
    int status = COLLML_OK;
    if (!file || ferror(file)) {
        status = collml_run_fail(run, COLLML_BAD_FILE, "the state cannot be read (%s): %s",
                                 strerror(errno), path);
    } else {
        status = state.failed ? collml_run_refuse(run, COLLML_NO_MEMORY)
                              : collml_run_restore(run, state.data);
    }
    if (file) {
        fclose(file);
    }
    free(state.data);
    return status;
}
