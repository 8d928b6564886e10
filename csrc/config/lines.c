#include "config/lines.h"

#include <ctype.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

/* Lines end as on Unix, on Windows or on old Macs. Returns 0 if none is left. */
static int read_line(FILE *file, collml_line *line, int *cut) {
    size_t length = 0;
    int next = getc(file);
    const int found = next != EOF;
    for (; next != EOF && next != '\n' && next != '\r'; next = getc(file)) {
        if (next == '\0') {
            line->fault = "this is not plain text; save the file as ASCII or UTF-8";
            break;
        }
        *cut = length + 1 == sizeof line->text;
        if (!*cut) {
            line->text[length++] = (char)next;
        }
    }
    if (next == '\r' && (next = getc(file)) != '\n') {
        (void)ungetc(next, file);
    }
    line->text[length] = '\0';
    return found;
}

/* How many bytes at `at` part two words. A decimal comma does not, so that it is refused whole. */
static size_t gap(const char *text, const char *at) {
    if (strncmp(at, BYTE_ORDER_MARK, 3) == 0) {
        return 3;
    }
    if (strncmp(at, NO_BREAK_SPACE, 2) == 0) {
        return 2;
    }
    if (*at == ',' && at > text && isdigit((unsigned char)at[-1]) &&
        isdigit((unsigned char)at[1])) {
        return 0;
    }
    return *at && strchr(" \t\f\x1A=:,;", *at);
}

/* Mercury begins a comment line with a bracket, and Swiftest a comment with an exclamation mark.
 * Returns whether the line has a comment. */
static int split(collml_line *line) {
    char *at = line->text;
    while (*at && !strchr(line->count ? "#!" : "#!)", *at)) {
        const size_t between = gap(line->text, at);
        if (between) {
            *at = '\0';
            at += between;
        } else if (*at == '"' || *at == '\'') {
            char *closing = strchr(at + 1, *at);
            if (!closing) {
                line->fault = "a quotation mark is not closed";
                return 0;
            }
            line->words[line->count++] = at + 1;
            *at = *closing = '\0';
            at = closing + 1;
        } else {
            line->words[line->count++] = at;
            while (*at && !strchr("#!", *at) && !gap(line->text, at)) {
                at++;
            }
        }
    }
    const int commented = *at != '\0';
    *at = '\0';
    return commented;
}

int collml_next_line(FILE *file, collml_line *line) {
    line->count = 0;
    line->fault = NULL;
    while (line->count == 0 && !line->fault) {
        int cut = 0;
        if (!read_line(file, line, &cut)) {
            return 0;
        }
        line->number++;
        if (!line->fault && !split(line) && cut) {
            line->fault = "the line is longer than 511 characters";
        }
    }
    return 1;
}
