/* fuzz CALLS SEED: random and extreme calls, with floating-point traps on. Exits with 1 if a usable
 * status comes with an impossible number, or an error with a plausible one. */
#define _GNU_SOURCE
#include "fuzz/predict.h"
#include "fuzz/resolve.h"
#include "fuzz/run.h"

#include <fenv.h>

int main(int argc, char **argv) {
    require(argc == 3, "usage: fuzz CALLS SEED");
    const long calls = strtol(argv[1], NULL, 10);
    state = strtoull(argv[2], NULL, 10);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    for (long call = 0; call < calls; call++) {
        const size_t rows = one_in(30) ? (size_t)below(MOST_ROWS) : 1;
        if (one_in(200)) {
            fuzz_run();
        }
        switch (below(4)) {
        case 0:
            fuzz_predict(rows);
            break;
        case 1:
            fuzz_predict_general(rows);
            break;
        case 2:
            fuzz_resolve();
            fuzz_radius();
            break;
        default:
            fuzz_resolve_general(rows);
        }
    }
    printf("%ld calls, %ld usable results\n", calls, usable);
    return 0;
}
