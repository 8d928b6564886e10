/* The general predict, for one collision and for 70; general77.f and general90.f90 print the same.
 */
#include <collml.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const int tilt = collml_input_from_name(COLLML_MODEL_DEFAULT, "tilt_target_deg");
    const int inputs[] = {COLLML_IN_ANGLE_DEG,      COLLML_IN_M_TARGET,    COLLML_IN_MASS_RATIO,
                          COLLML_IN_V_RATIO,        COLLML_IN_SPIN_TARGET, tilt,
                          COLLML_IN_WATER_IMPACTOR, COLLML_IN_DRAW};
    const int outputs[] = {COLLML_OUT_WATER_SECOND, COLLML_OUT_XI, COLLML_OUT_REGIME};
    double values[70 * 8];
    double results[70 * 3];
    int statuses[70];
    for (int i = 0; i < 70; i++) {
        const double row[] = {i + 1, 0.1, 0.5, 2, 0.1, 30, 0.2, 0.25};
        memcpy(&values[8 * i], row, sizeof row);
    }
    const int status =
        collml_predict_general(COLLML_MODEL_DEFAULT, 8, inputs, values, 3, outputs, results);
    printf("%.17g %.17g %g %d\n", results[0], results[1], results[2], status);
    collml_predict_general_batch(COLLML_MODEL_DEFAULT, 70, 8, inputs, values, 3, outputs, results,
                                 statuses);
    printf("%.17g %.17g %g %d\n", results[207], results[208], results[209], statuses[69]);
    printf("%s %s\n", collml_input_name(COLLML_MODEL_DEFAULT, tilt), collml_output_name(*outputs));
    return 0;
}
