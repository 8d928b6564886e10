#include "emulator/emulator.h"

#include "vector/kernels.h"

void collml_evaluate_emulator(const void *parameters, int count, const collml_impact *impacts,
                              double draw, collml_outcome *out) {
    collml_best_kernels()->emulate(parameters, count, impacts, draw, out);
}
