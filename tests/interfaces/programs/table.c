/* Reads rows of the four inputs, and prints xi, xi_sigma and the status from a model. */
#include <collml.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    char line[256];
    while (argc == 2 && fgets(line, sizeof line, stdin)) {
        double x[4];
        char *rest = line;
        for (int i = 0; i < 4; i++) {
            x[i] = strtod(rest, &rest);
        }
        collml_outcome out;
        const int model = collml_model_from_name(argv[1]);
        if (model == COLLML_MODEL_DEFAULT) {
            collml_predict(x[0], x[1], x[2], x[3], &out);
        } else {
            collml_predict_with(model, x[0], x[1], x[2], x[3], 0.3, 0.3, &out);
        }
        printf("%.17g %.17g %d\n", out.xi, out.xi_sigma, out.status);
    }
    return 0;
}
