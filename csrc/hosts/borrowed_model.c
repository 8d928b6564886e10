#include "hosts/borrowed_model.h"

#include "models/outcome.h"

typedef int predict_committed(int, double, double, double, double, double, double, double,
                              collml_outcome *);

/* Iron is placed as that model says, and every other material follows the mass. */
void collml_evaluate_borrowed(const void *parameters, int count, const collml_impact *impacts,
                              const double *draws, unsigned wanted, collml_answer *out) {
    predict_committed *predict = (predict_committed *)*(void (*const *)(void))parameters;
    (void)wanted;
    for (int i = 0; i < count; i++) {
        const collml_impact *in = &impacts[i];
        collml_outcome theirs;
        predict(COLLML_MODEL_DEFAULT, in->m_target, in->mass_ratio, in->v_ratio, in->angle_deg,
                in->core_target, in->core_impactor, draws ? draws[i] : 0.5, &theirs);
        const double second = theirs.m_second / (in->m_target * in->mass_ratio);
        collml_shift shifts[COLLML_MATERIALS] = {{0, 0}};
        balance_outcome(in, theirs.xi, second, shifts, &out[i]);
        shifts[COLLML_MATERIAL_CORE] = (collml_shift){theirs.core_largest - out[i].core_largest,
                                                      theirs.core_second - in->core_impactor};
        balance_outcome(in, theirs.xi, second, shifts, &out[i]);
        out[i].xi_sigma = theirs.xi_sigma;
        out[i].xi_branch_sigma = 0;
        out[i].p_runner = theirs.p_runner;
        out[i].regime = theirs.regime;
        out[i].status = theirs.status;
    }
}
