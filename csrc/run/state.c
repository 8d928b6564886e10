/* A run as ASCII text, for restarts.
 *
 *   collml state VERSION MATERIALS
 *   the words of collml_books, and the number of bodies
 *   the options, as name=value
 *   a line for each body: its words, then its name
 *
 * A word is the 16 hexadecimal digits of a double or a hash. Each line but the first ends with a
 * hash of itself. Lines of words keep their length, so one can be rewritten in place.
 */
#include "run/run.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define FORMAT_VERSION 2
#define DAMAGED "the saved collml state is damaged"

enum {
    WORD = 17, /* with the space or line end after it */
    SCALARS = offsetof(collml_books, ledger) / sizeof(double)
};

/* ---- Writing ------------------------------------------------------------------------------- */

static void write_words(collml_text *out, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        char digits[WORD];
        memcpy(&bits, (const char *)words + i * sizeof bits, sizeof bits);
        for (int k = 0; k < 16; k++) {
            digits[k] = "0123456789abcdef"[bits >> (60 - 4 * k) & 15];
        }
        digits[16] = ' ';
        collml_text_add(out, digits, WORD);
    }
}

static void end_line(collml_text *out, size_t start) {
    if (!out->failed) {
        const uint64_t hash = collml_hash(COLLML_HASH_START, out->data + start, out->size - start);
        write_words(out, &hash, 1);
    }
    if (!out->failed) {
        out->data[out->size - 1] = '\n';
    }
}

static void write_heading(const collml_run *run, collml_text *out) {
    char line[64];
    snprintf(line, sizeof line, COLLML_STATE_MARK "%d %d\n", FORMAT_VERSION, COLLML_MATERIALS);
    collml_text_put(out, line);
    const size_t start = out->size;
    const double count = (double)run->count;
    collml_books books = run->books;
    books.log_size = run->unlogged.size > 0 ? 0 : books.log_size;
    write_words(out, &books, sizeof books / sizeof(double));
    write_words(out, &count, 1);
    end_line(out, start);
}

static void write_member(const collml_member *member, collml_text *out) {
    const size_t start = out->size;
    const double flags = member->booked + 2.0 * member->described;
    write_words(out, &flags, 1);
    write_words(out, &member->booked_mass, 1);
    write_words(out, member->body, COLLML_BODY_POS);
    write_words(out, &member->body[COLLML_BODY_CORE], COLLML_BODY_FIELDS - COLLML_BODY_CORE);
    for (const char *c = member->name; *c; c++) {
        char escape[4];
        if (*c > ' ' && *c <= '~' && *c != '%') {
            collml_text_add(out, c, 1);
        } else {
            snprintf(escape, sizeof escape, "%%%02x", (unsigned char)*c);
            collml_text_put(out, escape);
        }
    }
    collml_text_put(out, " ");
    end_line(out, start);
}

void collml_state_write(collml_run *run, collml_text *state) {
    collml_text_clear(state);
    write_heading(run, state);
    const size_t start = state->size;
    for (int k = 0; collml_run_option_name(k); k++) {
        if (k == COLLML_OPTION_NEXT_FRAGMENT) {
            continue;
        }
        collml_text_put(state, collml_run_option_name(k));
        collml_text_put(state, "=");
        collml_text_put(state, run->options.text[k]);
        collml_text_put(state, " ");
    }
    end_line(state, start);
    for (size_t i = 0; i < run->count; i++) {
        run->members[i]->state_offset = state->size;
        write_member(run->members[i], state);
    }
}

static void overwrite(collml_text *state, size_t offset, const collml_text *with) {
    state->failed |= with->failed;
    if (!state->failed) {
        memcpy(state->data + offset, with->data, with->size);
    }
}

void collml_state_update(collml_run *run, collml_member *member, collml_text *state) {
    collml_text_clear(&run->answer);
    write_heading(run, &run->answer);
    overwrite(state, 0, &run->answer);
    if (member->state_offset) {
        collml_text_clear(&run->answer);
        write_member(member, &run->answer);
        overwrite(state, member->state_offset, &run->answer);
    } else {
        member->state_offset = state->size;
        write_member(member, state);
    }
}

const char *collml_run_state(collml_run *run) {
    if (!run) {
        return NULL;
    }
    collml_state_write(run, &run->answer);
    return run->answer.failed ? NULL : run->answer.data;
}

/* ---- Reading ------------------------------------------------------------------------------- */

typedef struct reader {
    const char *at, *end; /* what is left of the line, without its hash */
    const char *next;     /* line */
    int damaged;
    int is_foreign; /* whether it names an option that this library lacks */
} reader;

static int hex_digit(reader *in, char c) {
    const char *digits = "0123456789abcdef";
    const char *found = c ? strchr(digits, c) : NULL;
    in->damaged |= !found;
    return found ? (int)(found - digits) : 0;
}

static uint64_t word_at(reader *in, const char *digits) {
    uint64_t bits = 0;
    for (int k = 0; k < 16; k++) {
        bits = bits << 4 | (uint64_t)hex_digit(in, digits[k]);
    }
    return bits;
}

static void read_line(reader *in) {
    const char *stop = in->damaged ? NULL : strchr(in->next, '\n');
    in->damaged |= !stop || stop - in->next < WORD;
    if (!in->damaged) {
        in->at = in->next;
        in->end = stop - 16;
        in->next = stop + 1;
        const uint64_t hash = collml_hash(COLLML_HASH_START, in->at, (size_t)(in->end - in->at));
        in->damaged |= word_at(in, in->end) != hash;
    }
}

static void read_words(reader *in, void *words, size_t count) {
    in->damaged |= !in->damaged && (size_t)(in->end - in->at) < count * WORD;
    for (size_t i = 0; !in->damaged && i < count; i++, in->at += WORD) {
        const uint64_t bits = word_at(in, in->at);
        memcpy((char *)words + i * sizeof bits, &bits, sizeof bits);
    }
}

/* Up to the next space, into run->lines. */
static char *read_token(reader *in, collml_run *run, int escaped) {
    collml_text_clear(&run->lines);
    for (; !in->damaged && in->at < in->end && *in->at != ' '; in->at++) {
        char c = *in->at;
        if (escaped && c == '%') {
            c = (char)(16 * hex_digit(in, in->at[1]) + hex_digit(in, in->at[2]));
            in->at += 2;
        }
        collml_text_add(&run->lines, &c, 1);
    }
    in->at += !in->damaged;
    in->damaged |= run->lines.failed;
    return run->lines.data;
}

static void read_options(reader *in, collml_run *run) {
    read_line(in);
    while (!in->damaged && in->at < in->end) {
        char *name = read_token(in, run, 0);
        char *equals = in->damaged ? NULL : strchr(name, '=');
        if (equals) {
            *equals = '\0';
        }
        in->is_foreign |= equals && !collml_run_option(run, name);
        in->damaged |= !equals || collml_run_set_option(run, name, equals + 1) < 0;
    }
}

static void read_member(reader *in, collml_run *run, size_t materials) {
    collml_member saved = {.body = {0}};
    double flags = 0;
    read_line(in);
    read_words(in, &flags, 1);
    read_words(in, &saved.booked_mass, 1);
    read_words(in, saved.body, COLLML_BODY_POS);
    read_words(in, &saved.body[COLLML_BODY_CORE], 3 + materials);
    const char *name = read_token(in, run, 1);
    in->damaged |=
        in->damaged || !within(flags, 0, 2 << COLLML_MATERIALS) || collml_member_find(run, name);
    collml_member *member = in->damaged ? NULL : collml_member_add(run, name);
    in->damaged |= !member;
    if (member) {
        memcpy(member->body, saved.body, sizeof saved.body);
        member->booked_mass = saved.booked_mass;
        member->booked = (int)flags % 2;
        member->described = (unsigned)flags / 2;
    }
}

/* Into a new run; returns what is wrong, or NULL. A state may have fewer materials than this
 * library. */
static const char *read_state(const char *lines, size_t materials, collml_run *run) {
    reader in = {.next = lines};
    double count = 0;
    read_line(&in);
    read_words(&in, &run->books, SCALARS);
    for (int account = 0; account < COLLML_ACCOUNTS; account++) {
        read_words(&in, run->books.ledger[account], COLLML_ENTRY_IRON + materials);
    }
    read_words(&in, &count, 1);
    read_options(&in, run);
    while (!in.damaged && *in.next) {
        read_member(&in, run, materials);
    }
    if (in.is_foreign) {
        return "the saved run had a model with inputs of its own; use the same library";
    }
    return in.damaged || count != (double)run->count ? DAMAGED : NULL;
}

/* An adapter that was not told the units leaves them 0. */
static int same_unit(double saved, double host) {
    return host == 0 || fabs(saved - host) <= 0.01 * host;
}

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type was = (a);                                                                            \
        (a) = (b);                                                                                 \
        (b) = was;                                                                                 \
    } while (0)

int collml_run_restore(collml_run *run, const char *state) {
    if (!run || !state) {
        return collml_run_refuse(run, COLLML_NULL_POINTER);
    }
    const size_t mark = strlen(COLLML_STATE_MARK);
    char *rest = NULL;
    const long version =
        strncmp(state, COLLML_STATE_MARK, mark) == 0 ? strtol(state + mark, &rest, 10) : 0;
    const long materials = rest ? strtol(rest, &rest, 10) : 0;
    if (version > FORMAT_VERSION || materials > COLLML_MATERIALS) {
        return collml_run_fail(run, COLLML_BAD_STATE, "a newer collml saved this state; upgrade");
    }
    collml_run *saved = NULL;
    int status = collml_run_create(run->host, 1, 1, 0, &saved);
    if (status < 0) {
        return collml_run_refuse(run, status);
    }
    const char *fault = version == FORMAT_VERSION && materials > 0 && *rest == '\n'
                            ? read_state(rest + 1, (size_t)materials, saved)
                            : DAMAGED;
    if (fault) {
        status = collml_run_fail(run, COLLML_BAD_STATE, "%s", fault);
    } else if (!same_unit(saved->books.G, run->books.G) ||
               !same_unit(saved->books.earth_mass, run->books.earth_mass)) {
        status = collml_run_fail(run, COLLML_BAD_STATE,
                                 "the run was saved in other units, with G = %g and an Earth mass "
                                 "of %g; its units cannot change",
                                 saved->books.G, saved->books.earth_mass);
    } else {
        run->books = saved->books;
        run->options = saved->options;
        SWAP(collml_member **, run->members, saved->members);
        SWAP(collml_member **, run->buckets, saved->buckets);
        SWAP(size_t, run->count, saved->count);
        SWAP(size_t, run->capacity, saved->capacity);
        run->unlogged.size = 0;
        run->started = run->product_count = run->log_is_aligned = 0;
    }
    collml_run_free(&saved);
    return status;
}
