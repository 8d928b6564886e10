#include "run/text.h"

#include "api/checks.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

void collml_text_clear(collml_text *text) {
    text->size = 0;
    text->failed = 0;
    collml_text_add(text, "", 0);
}

void collml_text_add(collml_text *text, const char *bytes, size_t size) {
    if (!text->failed && text->size + size >= text->capacity) {
        const size_t capacity = 2 * (text->size + size) + 64;
        char *data = realloc(text->data, capacity);
        text->failed = !data;
        text->data = data ? data : text->data;
        text->capacity = data ? capacity : text->capacity;
    }
    if (!text->failed) {
        memcpy(text->data + text->size, bytes, size);
        text->size += size;
        text->data[text->size] = '\0';
    }
}

void collml_text_put(collml_text *text, const char *string) {
    collml_text_add(text, string, strlen(string));
}

/* A host may trap the overflow that strtod signals. */
static double read_quietly(const char *digits, char **end) {
    fenv_t hosts;
    feholdexcept(&hosts);
    const double value = strtod(digits, end);
    fesetenv(&hosts);
    return value;
}

void collml_text_number(collml_text *text, double value) {
    if (!within(value, -DBL_MAX, DBL_MAX)) {
        collml_text_put(text, "null");
        return;
    }
    char digits[40];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (read_quietly(digits, NULL) != value) {
        snprintf(digits, sizeof digits, "%.17g", value);
    }
    char *comma = strchr(digits, ',');
    if (comma) {
        *comma = '.';
    }
    collml_text_put(text, digits);
}

/* The length of the multi-byte UTF-8 character that starts here, or 0. */
static size_t utf8_length(const unsigned char *c) {
    const size_t length = (size_t)(c[0] >= 0xc2) * 2 + (c[0] >= 0xe0) + (c[0] >= 0xf0);
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80) {
            return 0;
        }
    }
    return c[0] <= 0xf4 ? length : 0;
}

void collml_text_quoted(collml_text *text, const char *string) {
    collml_text_put(text, "\"");
    while (*string) {
        const unsigned char c = (unsigned char)*string;
        const int plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        const size_t length = plain ? 1 : utf8_length((const unsigned char *)string);
        if (length) {
            collml_text_add(text, string, length);
        } else {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", c);
            collml_text_put(text, escape);
        }
        string += length ? length : 1;
    }
    collml_text_put(text, "\"");
}

int collml_parse_number(const char *string, double *value) {
    char digits[64];
    const size_t length = strlen(string);
    if (length == 0 || length >= sizeof digits || strpbrk(string, ", \txX")) {
        return 0;
    }
    memcpy(digits, string, length + 1);
    char *point = strchr(digits, '.');
    char *exponent = strpbrk(digits, "dD");
    if (point) {
        *point = localeconv()->decimal_point[0];
    }
    if (exponent) {
        *exponent = 'e';
    }
    char *end = NULL;
    *value = read_quietly(digits, &end);
    return *end == '\0';
}

uint64_t collml_hash(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}
