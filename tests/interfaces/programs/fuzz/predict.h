#ifndef FUZZ_PREDICT_H
#define FUZZ_PREDICT_H

#include "values.h"

enum {
    MOST_ROWS = 80
};

static void check_outcome(const collml_outcome *out) {
    const double values[] = {1 - out->xi,   out->xi_sigma,     out->m_largest,   out->m_second,
                             out->m_debris, out->core_largest, out->core_second, out->p_runner};
    for (int i = 0; i < 8; i++) {
        require(out->status < 0 ? isnan(values[i]) : isfinite(values[i]) && values[i] >= 0,
                "outcome");
    }
    usable += out->status >= 0;
}

static void fuzz_predict(size_t rows) {
    double in[6][MOST_ROWS];
    collml_outcome out[MOST_ROWS];
    for (size_t i = 0; i < MOST_ROWS && (i < rows || i == 0); i++) {
        in[0][i] = decades(-8, 2);
        in[1][i] = one_in(2) ? decades(-9, 0) : decades(-1, 0);
        in[2][i] = decades(-0.3, 2);
        in[3][i] = or_extreme(uniform(&state, 0, 90));
        in[4][i] = or_extreme(uniform(&state, 0, 1));
        in[5][i] = or_extreme(uniform(&state, 0, 1));
    }
    collml_outcome *to = one_in(1000) ? NULL : out;
    int status;
    if (rows != 1) {
        status = collml_predict_batch(any_model(), rows, in[0], one_in(100) ? NULL : in[1], in[2],
                                      in[3], one_in(4) ? NULL : in[4], in[5], to);
    } else if (one_in(2)) {
        status = collml_predict(in[0][0], in[1][0], in[2][0], in[3][0], to);
    } else {
        status =
            collml_predict_committed(any_model(), in[0][0], in[1][0], in[2][0], in[3][0], in[4][0],
                                     in[5][0], or_extreme(uniform(&state, 0, 1)), to);
    }
    require(to || rows == 0 || status < 0, "a null output was accepted");
    require(strcmp(collml_status_message(status), collml_status_message(99)) != 0, "status");
    for (size_t i = 0; to && i < rows; i++) {
        check_outcome(&out[i]);
    }
}

static double any_input(int input) {
    static const double highest[COLLML_INPUTS] = {0,    0,    0, 90, 0.6, 0.6,
                                                  0.42, 0.42, 1, 1,  180, 180};
    switch (input) {
    case COLLML_IN_M_TARGET:
        return decades(-8, 2);
    case COLLML_IN_MASS_RATIO:
        return one_in(8) ? 1 : decades(one_in(2) ? -9 : -1, 0);
    case COLLML_IN_V_RATIO:
        return decades(-0.3, 2);
    default:
        return rarely_extreme(
            uniform(&state, 0, input >= 0 && input < COLLML_INPUTS ? highest[input] : 1));
    }
}

static void fuzz_predict_general(size_t rows) {
    int inputs[COLLML_INPUTS + 1];
    int outputs[COLLML_OUTPUTS];
    int given = 0;
    int wanted = 0;
    for (int i = 0; i <= COLLML_INPUTS; i++) {
        if (i <= COLLML_IN_ANGLE_DEG ? !one_in(100) : one_in(2)) {
            inputs[given++] = one_in(4) ? or_any(i) : i < COLLML_INPUTS ? i : COLLML_IN_DRAW;
        }
    }
    for (int i = 0; i < COLLML_OUTPUTS; i++) {
        if (one_in(2)) {
            outputs[wanted++] = one_in(4) ? or_any(i) : i;
        }
    }
    double *values = doubles(rows * (size_t)given);
    double *results = doubles(rows * (size_t)wanted);
    for (size_t i = 0; i < rows * (size_t)given; i++) {
        values[i] = any_input(inputs[i % (size_t)given]);
    }
    int statuses[MOST_ROWS];
    const int *list = one_in(500) ? NULL : inputs;
    if (rows == 1) {
        *statuses =
            collml_predict_general(any_model(), given, list, values, wanted, outputs, results);
    } else {
        collml_predict_general_batch(any_model(), rows, given, list, values, wanted, outputs,
                                     results, statuses);
    }
    for (size_t row = 0; row < rows; row++) {
        for (int i = 0; i < wanted; i++) {
            const double value = results[row * (size_t)wanted + (size_t)i];
            require(statuses[row] < 0 ? isnan(value)
                                      : isfinite(value) &&
                                            (outputs[i] == COLLML_OUT_XI ? value <= 1 : value >= 0),
                    "a general output");
        }
        usable += statuses[row] >= 0;
    }
    free(values);
    free(results);
}

#endif
