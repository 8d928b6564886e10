/* Reads a collml.in for three bodies, and prints the options and compositions that result. */
#include <collml.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const char *names[] = {"EMB1", "EMB2", "Planet b"};
    double body[COLLML_BODY_FIELDS] = {1, 1};
    char message[COLLML_MESSAGE_SIZE];
    collml_run *run = NULL;
    collml_run_create("test", 1, 1, 0, &run);
    for (int i = 0; i < 3; i++) {
        collml_run_put(run, 0, names[i], COLLML_ROLE_ACTIVE, body);
    }
    const int status = collml_run_configure(run, argv[1], argc > 2, message, sizeof message);
    for (int i = 0; status == COLLML_OK && collml_run_option_name(i); i++) {
        const char *option = collml_run_option_name(i);
        printf("%s: %s\n", option, collml_run_option(run, option));
    }
    for (int i = 0; status == COLLML_OK && i < 3; i++) {
        collml_run_body(run, names[i], COLLML_BODY_FIELDS, body);
        printf("%s: %.17g %.17g\n", names[i], body[COLLML_BODY_CORE], body[COLLML_BODY_WATER]);
    }
    fputs(message, stderr);
    collml_run_free(&run);
    return status < 0;
}
