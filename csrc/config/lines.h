/* The lines of collml.in, split into words. */
#ifndef COLLML_CONFIG_LINES_H
#define COLLML_CONFIG_LINES_H

#include <stdio.h>

enum {
    COLLML_LINE_SIZE = 512
};

typedef struct collml_line {
    int number; /* from 1 */
    int count;
    char *words[COLLML_LINE_SIZE / 2];
    char text[COLLML_LINE_SIZE];
    const char *fault; /* why the line cannot be split, or NULL */
} collml_line;

/* Reads on to the next line that has words or a fault. Returns 0 at the end of the file. */
int collml_next_line(FILE *file, collml_line *line);

#endif
