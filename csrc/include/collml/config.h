/* The reader of collml.in, the file from which a compiled host takes a run's options and its
 * bodies' starting compositions. docs/other-hosts.md gives the format.
 *
 * Everything here exists since version 0.2.0, and comes with #include <collml.h>.
 */
#ifndef COLLML_CONFIG_H
#define COLLML_CONFIG_H

enum {
    COLLML_MESSAGE_SIZE = 1024 /* holds any message from collml_run_configure */
};

/* Applies the file at `path`. Call it after the bodies are put, and before collml_run_start. If
 * `restarted` is nonzero only the options apply, since the bodies have a past of their own.
 *
 * Returns a status. After a negative one, `message` (of `size` bytes) names the line and the
 * mistake, and other lines may have taken effect. */
COLLML_API int collml_run_configure(collml_run *run, const char *path, int restarted, char *message,
                                    size_t size);

#endif
