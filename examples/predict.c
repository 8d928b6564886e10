/* cc predict.c $(collml config --cflags --libs) */
#include <collml.h>
#include <stdio.h>

int main(void) {
    const double v_ratio[] = {1.1, 2.0, 3.5};
    const double angle_deg[] = {20, 60, 10};
    for (int i = 0; i < 3; i++) {
        collml_outcome out;
        const int status = collml_predict(0.1, 0.5, v_ratio[i], angle_deg[i], &out);
        if (status < 0) {
            fprintf(stderr, "%s\n", collml_status_message(status));
            return 1;
        }
        printf("%.1f v_esc at %.0f deg: xi = %6.3f +- %.3f, %s\n", v_ratio[i], angle_deg[i], out.xi,
               out.xi_sigma, collml_regime_name(out.regime));
    }
    return 0;
}
