/* What the lines of collml.in mean. */
#include "config/lines.h"
#include "generated/quantities.h"
#include "run/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* An option, or one material of one body, and where the file gives it. */
typedef struct setting {
    char what[160];
    int line;
} setting;

typedef struct reader {
    collml_run *run;
    const char *path;
    char *message;
    size_t size;
    collml_line line;
    setting *settings;
    size_t count, capacity;
} reader;

__attribute__((format(printf, 3, 4))) static int refuse(reader *self, int status,
                                                        const char *format, ...) {
    char cause[COLLML_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(self->message, self->size, "%.200s, line %d: %s", self->path, self->line.number,
                   cause);
    return status;
}

static int pass_on(reader *self, int status) {
    return status < 0 ? refuse(self, status, "%s", collml_run_error(self->run)) : COLLML_OK;
}

static char *lowered(char *word) {
    for (char *at = word; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return word;
}

static int remember(reader *self, const char *name, const char *body) {
    if (self->count == self->capacity) {
        const size_t capacity = (2 * self->capacity) + 16;
        setting *grown = realloc(self->settings, capacity * sizeof *grown);
        if (!grown) {
            return refuse(self, COLLML_NO_MEMORY, "%s", collml_status_message(COLLML_NO_MEMORY));
        }
        self->settings = grown;
        self->capacity = capacity;
    }
    setting *last = &self->settings[self->count++];
    (void)snprintf(last->what, sizeof last->what, "%s%s%s", name, *body ? " of " : "", body);
    last->line = self->line.number;
    return COLLML_OK;
}

static int by_name_then_line(const void *left, const void *right) {
    const setting *a = left;
    const setting *b = right;
    const int order = strcmp(a->what, b->what);
    return order ? order : a->line - b->line;
}

static int refuse_repeats(reader *self) {
    if (self->count > 1) {
        qsort(self->settings, self->count, sizeof *self->settings, by_name_then_line);
    }
    for (size_t i = 1; i < self->count; i++) {
        const setting *earlier = &self->settings[i - 1];
        if (strcmp(earlier->what, self->settings[i].what) == 0) {
            self->line.number = self->settings[i].line;
            return refuse(self, COLLML_BAD_FILE, "%s is given on line %d too", earlier->what,
                          earlier->line);
        }
    }
    return COLLML_OK;
}

static int material_named(char *word) {
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        if (strcmp(lowered(word), collml_materials[k].name) == 0) {
            return k;
        }
    }
    return -1;
}

static int describes_a_body(collml_line *line) {
    int pairs = line->count >= 3 && line->count % 2 == 1;
    for (int k = 1; pairs && k < line->count; k += 2) {
        pairs = material_named(line->words[k]) >= 0;
    }
    return pairs;
}

static int read_option(reader *self) {
    collml_line *line = &self->line;
    if (describes_a_body(line)) {
        return COLLML_OK;
    }
    if (line->count != 2) {
        return refuse(self, COLLML_BAD_FILE,
                      "expected 'OPTION = VALUE' or 'BODY core=FRACTION water=FRACTION' where the "
                      "line begins '%.60s'; a comment begins with #",
                      line->words[0]);
    }
    const char *name = lowered(line->words[0]);
    const char *hosts_own[] = {"backward", "fragment_prefix", "next_fragment"};
    for (size_t k = 0; k < sizeof hosts_own / sizeof *hosts_own; k++) {
        if (strcmp(name, hosts_own[k]) == 0) {
            return refuse(self, COLLML_BAD_OPTION, "%s is for the integrator to set", name);
        }
    }
    const int status = collml_run_set_option(self->run, name, line->words[1]);
    return status < 0 ? pass_on(self, status) : remember(self, name, "");
}

static int read_body(reader *self) {
    collml_line *line = &self->line;
    if (!describes_a_body(line)) {
        return COLLML_OK;
    }
    const char *name = line->words[0];
    double body[COLLML_BODY_FIELDS];
    int status = pass_on(self, collml_run_body(self->run, name, COLLML_BODY_FIELDS, body));
    for (int k = 1; status == COLLML_OK && k < line->count; k += 2) {
        double *fraction = &body[collml_materials[material_named(line->words[k])].field];
        status = collml_parse_number(line->words[k + 1], fraction)
                     ? remember(self, line->words[k], name)
                     : refuse(self, COLLML_BAD_FILE, "%s must be a number such as 0.3; got '%.60s'",
                              line->words[k], line->words[k + 1]);
    }
    return status < 0 ? status
                      : pass_on(self, collml_run_describe(self->run, name, COLLML_BODY_CORE,
                                                          COLLML_BODY_FIELDS - COLLML_BODY_CORE,
                                                          &body[COLLML_BODY_CORE]));
}

static int read_all(reader *self, int (*read_one)(reader *)) {
    FILE *file = fopen(self->path, "rb");
    int status = COLLML_OK;
    self->line.number = 0;
    while (file && status == COLLML_OK && collml_next_line(file, &self->line)) {
        status = self->line.fault ? refuse(self, COLLML_BAD_FILE, "%s", self->line.fault)
                                  : read_one(self);
    }
    if (!file || ferror(file)) {
        (void)snprintf(self->message, self->size, "cannot read %.200s: %s", self->path,
                       strerror(errno));
        status = COLLML_BAD_FILE;
    }
    if (file) {
        (void)fclose(file);
    }
    return status;
}

int collml_run_configure(collml_run *run, const char *path, int restarted, char *message,
                         size_t size) {
    reader self = {.run = run, .path = path, .message = message, .size = message ? size : 0};
    (void)snprintf(message, self.size, "%s",
                   run && path ? "" : collml_status_message(COLLML_NULL_POINTER));
    if (!run || !path) {
        return COLLML_NULL_POINTER;
    }
    /* Options come first wherever they stand, since they hold the default composition. */
    int status = read_all(&self, read_option);
    if (status == COLLML_OK && !restarted) {
        status = read_all(&self, read_body);
    }
    status = status < 0 ? status : refuse_repeats(&self);
    free(self.settings);
    return status;
}
