/* Keeps the log's file equal to the run's own past, whatever happened to earlier jobs. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "run/log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int refuse_file(collml_run *run, const char *path) {
    return collml_run_fail(run, COLLML_BAD_FILE, "the log cannot be written (%s): %s",
                           strerror(errno), path);
}

int collml_run_log_to(collml_run *run, const char *path) {
    char *copy = run && path ? collml_copy_string(path) : NULL;
    if (!run || (path && !copy)) {
        return collml_run_refuse(run, run ? COLLML_NO_MEMORY : COLLML_NULL_POINTER);
    }
    free(run->log_path);
    run->log_path = copy;
    run->log_is_aligned = 0;
    return COLLML_OK;
}

/* Whether the file starts with the bytes that this run has written. */
static int has_our_past(const collml_run *run, FILE *file) {
    char block[4096];
    uint64_t hash = COLLML_HASH_START;
    size_t left = (size_t)run->books.log_size;
    size_t size = 1;
    while (left > 0 && size > 0) {
        size = fread(block, 1, left < sizeof block ? left : sizeof block, file);
        hash = collml_hash(hash, block, size);
        left -= size;
    }
    return run->books.log_size > 0 && left == 0 && hash == run->books.log_hash;
}

/* An unversioned log has only collisions, each line led by its number. Its part up to this run's
 * last collision becomes the run's past. */
static void adopt_unversioned(collml_run *run, FILE *file) {
    static const char lead[] = "{\"number\": ";
    char *line = NULL;
    size_t room = 0;
    ssize_t length = 0;
    uint64_t hash = COLLML_HASH_START;
    double size = 0;
    while ((length = getline(&line, &room, file)) > 0 && line[length - 1] == '\n' &&
           strncmp(line, lead, sizeof lead - 1) == 0) {
        hash = collml_hash(hash, line, (size_t)length);
        size += (double)length;
        if ((double)strtol(line + sizeof lead - 1, NULL, 10) + 1 == run->books.collisions) {
            run->books.log_size = size;
            run->books.log_hash = hash;
        }
    }
    free(line);
}

/* Copies the rest of the file to the first free name among LOG.old1, LOG.old2, ... */
static int set_aside(collml_run *run, FILE *file) {
    const size_t room = strlen(run->log_path) + 32;
    char *path = malloc(room);
    if (!path) {
        return collml_run_refuse(run, COLLML_NO_MEMORY);
    }
    FILE *aside = NULL;
    errno = EEXIST;
    for (int number = 1; !aside && errno == EEXIST; number++) {
        snprintf(path, room, "%s.old%d", run->log_path, number);
        aside = fopen(path, "wbx");
    }
    char block[4096];
    size_t size = 0;
    int copied = aside != NULL;
    while (copied && (size = fread(block, 1, sizeof block, file)) > 0) {
        copied = fwrite(block, 1, size, aside) == size;
    }
    copied = aside && fclose(aside) == 0 && copied && !ferror(file);
    const int status = copied ? COLLML_OK : refuse_file(run, path);
    free(path);
    return status;
}

/* Cuts the file back to this run's past, which may be nothing. */
static int align(collml_run *run) {
    struct stat about;
    const int has_text =
        stat(run->log_path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
    FILE *file = has_text ? fopen(run->log_path, "rb") : NULL;
    if (has_text && !file) {
        return refuse_file(run, run->log_path);
    }
    if (!file || !has_our_past(run, file)) {
        run->books.log_size = 0;
        run->books.log_hash = COLLML_HASH_START;
        run->books.logged_options = 0;
        if (file && fseeko(file, 0, SEEK_SET) == 0) {
            adopt_unversioned(run, file);
        }
    }
    int status = COLLML_OK;
    const off_t past = (off_t)run->books.log_size;
    if (file && about.st_size > past) {
        status = fseeko(file, past, SEEK_SET) == 0 ? set_aside(run, file)
                                                   : refuse_file(run, run->log_path);
        if (status == COLLML_OK && truncate(run->log_path, past) != 0) {
            status = refuse_file(run, run->log_path);
        }
    }
    if (file) {
        fclose(file);
    }
    run->log_is_aligned = status == COLLML_OK;
    return status;
}

static uint64_t hash_of_options(const collml_run *run) {
    const char *fingerprint = collml_run_model(run)->fingerprint;
    uint64_t hash = collml_hash(COLLML_HASH_START, fingerprint, strlen(fingerprint));
    for (int k = 0; k < COLLML_OPTIONS; k++) {
        const char *text = run->options.text[k];
        hash = is_for_users(k) ? collml_hash(hash, text, strlen(text) + 1) : hash;
    }
    return hash;
}

int collml_log_begin(collml_run *run, double time) {
    collml_text_clear(&run->lines);
    int status = !run->log_path || run->log_is_aligned ? COLLML_OK : align(run);
    if (status < 0 || !run->log_path) {
        return status;
    }
    if (run->unlogged.size > 0 && run->books.logged_options != 0) {
        collml_text_add(&run->lines, run->unlogged.data, run->unlogged.size);
        status = collml_log_commit(run);
    }
    run->unlogged.size = status < 0 ? run->unlogged.size : 0;
    const uint64_t options = hash_of_options(run);
    if (status < 0 || options == run->books.logged_options) {
        return status;
    }
    collml_record_heading(run, time);
    const collml_member *central = collml_central_member(run);
    for (size_t i = 0; run->books.logged_options == 0 && i < run->count; i++) {
        collml_member as_booked = *run->members[i];
        as_booked.body[COLLML_BODY_MASS] = as_booked.booked_mass;
        if (as_booked.booked) {
            collml_record_body(run, time, &as_booked, central);
        }
    }
    status = collml_log_commit(run);
    run->books.logged_options = status < 0 ? run->books.logged_options : options;
    return status;
}

static int append(collml_run *run) {
    FILE *file = fopen(run->log_path, "ab");
    struct stat about;
    if (!file) {
        return refuse_file(run, run->log_path);
    }
    const int regular = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode);
    if (regular && (double)about.st_size != run->books.log_size) {
        fclose(file);
        return collml_run_fail(run, COLLML_BAD_FILE,
                               "something else has changed the log; give each run its own: %s",
                               run->log_path);
    }
    const int written = fwrite(run->lines.data, 1, run->lines.size, file) == run->lines.size;
    if (fclose(file) != 0 || !written) {
        run->log_is_aligned = 0; /* part of a line may be there */
        return refuse_file(run, run->log_path);
    }
    run->books.log_size += (double)run->lines.size;
    run->books.log_hash = collml_hash(run->books.log_hash, run->lines.data, run->lines.size);
    return COLLML_OK;
}

int collml_log_commit(collml_run *run) {
    int status = run->lines.failed ? collml_run_refuse(run, COLLML_NO_MEMORY) : COLLML_OK;
    if (status == COLLML_OK && run->lines.size > 0 && run->log_path) {
        status = append(run);
    } else if (status == COLLML_OK && run->lines.size > 0 && run->books.log_size > 0) {
        collml_text_add(&run->unlogged, run->lines.data, run->lines.size);
        if (run->started || run->unlogged.failed) { /* the earlier log cannot go on */
            collml_text_clear(&run->unlogged);
            run->books.log_size = 0;
        }
    }
    collml_text_clear(&run->lines);
    return status;
}
