/* Checks impacts and hands the valid ones to a model. */
#include "api/checks.h"
#include "api/predict.h"

#include <math.h>

void collml_fail_answer(int status, collml_answer *answer) {
    for (int output = 0; output < COLLML_OUTPUTS; output++) {
        *answer_slot(answer, output) = NAN;
    }
    answer->status = status;
}

int collml_answer_block(const collml_model_entry *model, int count, const collml_impact *impacts,
                        const double *draws, unsigned wanted, collml_answer *answers) {
    /* The model gets each stretch of valid impacts, which ends at a bad one or with the block. */
    for (int start = 0, end = 0; start < count; start = ++end) {
        for (; end < count; end++) {
            const int status = check_impact(model, &impacts[end], draws ? &draws[end] : NULL);
            if (status < 0) {
                collml_fail_answer(status, &answers[end]);
                break;
            }
        }
        if (end > start) {
            model->evaluate(model->parameters, end - start, &impacts[start],
                            draws ? &draws[start] : NULL, wanted, &answers[start]);
        }
    }
    int overall = COLLML_OK;
    for (int i = 0; i < count; i++) {
        overall = worse_status(overall, answers[i].status);
    }
    return overall;
}
