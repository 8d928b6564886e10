#include "emulator/emulator.h"

#include "emulator/kernels.h"

void collml_evaluate_emulator(const void *parameters, int count, const collml_impact *impacts,
                              const double *draws, unsigned wanted, collml_answer *out) {
    collml_best_kernels()->evaluate(parameters, count, impacts, draws, wanted, out);
}
