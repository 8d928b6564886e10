/* Text that grows, and numbers that read and print alike in every locale. */
#ifndef COLLML_RUN_TEXT_H
#define COLLML_RUN_TEXT_H

#include <stddef.h>
#include <stdint.h>

/* All zero is empty. Once memory has run out, `failed` stays set until the text is cleared. */
typedef struct collml_text {
    char *data;
    size_t size, capacity;
    int failed;
} collml_text;

void collml_text_clear(collml_text *text);
void collml_text_add(collml_text *text, const char *bytes, size_t size);
void collml_text_put(collml_text *text, const char *string);

/* As JSON: the digits that give the same double back, or null if it is not finite. */
void collml_text_number(collml_text *text, double value);

/* As JSON. Bytes that are not UTF-8 are taken as Latin-1. */
void collml_text_quoted(collml_text *text, const char *string);

/* Whether all of `string` is a number, with a point and an E or Fortran's D. */
int collml_parse_number(const char *string, double *value);

/* FNV-1a. Start from COLLML_HASH_START, or go on from an earlier result. */
#define COLLML_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t collml_hash(uint64_t hash, const char *bytes, size_t size);

#endif
