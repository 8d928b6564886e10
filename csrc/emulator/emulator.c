#include "emulator/emulator.h"

#include "vector/kernels.h"

void collml_evaluate_emulator(const void *parameters, int count, const collml_impact *impacts,
                              const double *draws, unsigned wanted, collml_answer *out) {
    (void)wanted;
    collml_best_kernels()->emulate(parameters, count, impacts, draws, out);
}
