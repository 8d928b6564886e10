/* The log's records, each one line of JSON. */
#include "run/log.h"

#include <fenv.h>

#define LOG_FORMAT_VERSION 2

static void key(collml_text *out, const char *name) {
    const int first = out->size == 0 || out->data[out->size - 1] == '{';
    collml_text_put(out, first ? "\"" : ",\"");
    collml_text_put(out, name);
    collml_text_put(out, "\":");
}

static void raw(collml_text *out, const char *name, const char *json) {
    key(out, name);
    collml_text_put(out, json);
}

static void number(collml_text *out, const char *name, double value) {
    key(out, name);
    collml_text_number(out, value);
}

static void string(collml_text *out, const char *name, const char *value) {
    key(out, name);
    if (value) {
        collml_text_quoted(out, value);
    } else {
        collml_text_put(out, "null");
    }
}

static void vector(collml_text *out, const char *name, vec3 value) {
    const double components[] = {value.x, value.y, value.z};
    key(out, name);
    for (int k = 0; k < 3; k++) {
        collml_text_put(out, k ? "," : "[");
        collml_text_number(out, components[k]);
    }
    collml_text_put(out, "]");
}

static collml_text *begin(collml_run *run, const char *record, double time) {
    collml_text_put(&run->lines, "{");
    string(&run->lines, "record", record);
    number(&run->lines, "time", time);
    return &run->lines;
}

static void body_object(collml_text *out, const char *name, const double *body) {
    collml_text_put(out, "{");
    string(out, "name", name);
    number(out, "mass", body[COLLML_BODY_MASS]);
    number(out, "radius", body[COLLML_BODY_RADIUS]);
    vector(out, "pos", from(&body[COLLML_BODY_POS]));
    vector(out, "vel", from(&body[COLLML_BODY_VEL]));
    vector(out, "spin", from(&body[COLLML_BODY_SPIN]));
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        number(out, collml_materials[k].name, body[collml_materials[k].field]);
    }
    collml_text_put(out, "}");
}

static void end_with_body(collml_text *out, const char *name, const double *body) {
    key(out, "body");
    body_object(out, name, body);
    collml_text_put(out, "}\n");
}

static void orbit(collml_run *run, const double *body, const collml_member *central) {
    collml_text *out = &run->lines;
    const double *star = central ? central->body : body;
    const vec3 pos = minus(from(&body[COLLML_BODY_POS]), from(&star[COLLML_BODY_POS]));
    const vec3 vel = minus(from(&body[COLLML_BODY_VEL]), from(&star[COLLML_BODY_VEL]));
    if (squared(pos) == 0) {
        raw(out, "orbit", "null");
        return;
    }
    fenv_t hosts; /* which may trap the overflow of an absurd orbit */
    feholdexcept(&hosts);
    const double gm = run->books.G * (star[COLLML_BODY_MASS] + body[COLLML_BODY_MASS]);
    const double binding = 2 / length(pos) - squared(vel) / gm;
    const vec3 pole = cross(pos, vel);
    raw(out, "orbit", "{");
    number(out, "a", 1 / binding);
    number(out, "e", length(minus(scaled(1 / gm, cross(vel, pole)), unit(pos))));
    number(out, "inc_deg", atan2(hypot(pole.x, pole.y), pole.z) * (180 / COLLML_PI));
    collml_text_put(out, "}");
    fesetenv(&hosts);
}

void collml_record_heading(collml_run *run, double time) {
    const int model = (int)run->options.value[COLLML_OPTION_MODEL];
    const collml_member *central = collml_central_member(run);
    collml_text *out = begin(run, "run", time);
    string(out, "format", "collml-log");
    number(out, "format_version", LOG_FORMAT_VERSION);
    string(out, "host", run->host);
    string(out, "version", collml_version());
    string(out, "model", collml_model_name(model));
    string(out, "fingerprint", collml_run_model(run)->fingerprint);
    raw(out, "units", "{");
    number(out, "G", run->books.G);
    number(out, "earth_mass", run->books.earth_mass);
    number(out, "au", run->books.au > 0 ? run->books.au : NAN);
    collml_text_put(out, "}");
    key(out, "materials");
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        collml_text_put(out, k ? "," : "[");
        collml_text_quoted(out, collml_materials[k].name);
    }
    collml_text_put(out, "]");
    raw(out, "options", "{");
    for (int k = 0; collml_run_option_name(k); k++) {
        if (is_for_users(k)) {
            string(out, collml_run_option_name(k), run->options.text[k]);
        }
    }
    collml_text_put(out, "}");
    number(out, "floor", collml_debris_floor(run));
    number(out, "collisions", run->books.collisions);
    string(out, "central", central ? central->name : NULL);
    collml_text_put(out, "}\n");
}

void collml_record_body(collml_run *run, double time, const collml_member *member,
                        const collml_member *central) {
    collml_text *out = begin(run, "body", time);
    orbit(run, member->body, central);
    end_with_body(out, member->name, member->body);
}

void collml_record_change(collml_run *run, double time, const char *name, const double *body) {
    end_with_body(begin(run, "change", time), name, body);
}

void collml_record_rename(collml_run *run, double time, const char *from, const char *to) {
    collml_text *out = begin(run, "rename", time);
    string(out, "from", from);
    string(out, "to", to);
    collml_text_put(out, "}\n");
}

void collml_record_removal(collml_run *run, double time, int fate, const collml_member *member) {
    static const char *const fates[] = {[COLLML_FATE_EJECTED] = "ejected",
                                        [COLLML_FATE_STAR] = "star",
                                        [COLLML_FATE_REMOVED] = "removed"};
    collml_text *out = begin(run, "removal", time);
    string(out, "fate", fates[fate]);
    end_with_body(out, member->name, member->body);
}

static void body_list(collml_text *out, const char *name, collml_member *const *members,
                      int count) {
    raw(out, name, "[");
    for (int i = 0; i < count; i++) {
        collml_text_put(out, i ? "," : "");
        body_object(out, members[i]->name, members[i]->body);
    }
    collml_text_put(out, "]");
}

static void three_masses(collml_text *out, const double *masses) {
    number(out, "m_largest", masses[0]);
    number(out, "m_second", masses[1]);
    number(out, "m_debris", masses[2]);
}

static void impact(collml_run *run, const collml_event *event, const collml_member *central) {
    collml_text *out = &run->lines;
    const double *target = event->before[0]->body;
    const double *impactor = event->before[1]->body;
    const double share =
        impactor[COLLML_BODY_MASS] / (target[COLLML_BODY_MASS] + impactor[COLLML_BODY_MASS]);
    const vec3 apart = minus(from(&impactor[COLLML_BODY_POS]), from(&target[COLLML_BODY_POS]));
    const vec3 origin = central ? from(&central->body[COLLML_BODY_POS]) : (vec3){0, 0, 0};
    const int on_central = central == event->before[0];
    string(out, "target", event->before[0]->name);
    string(out, "impactor", event->before[1]->name);
    number(out, "m_target", target[COLLML_BODY_MASS]);
    number(out, "m_impactor", impactor[COLLML_BODY_MASS]);
    number(out, "v_ratio", event->v_ratio);
    number(out, "angle_deg", event->angle_deg);
    vector(out, "place",
           plus(minus(from(&target[COLLML_BODY_POS]), origin), on_central ? 1 : share, apart));
    number(out, "speed", event->speed);
    number(out, "impact_energy",
           0.5 * share * target[COLLML_BODY_MASS] * event->speed * event->speed);
}

void collml_record_collision(collml_run *run, const collml_event *event) {
    const collml_member *central = collml_central_member(run);
    collml_text *out = begin(run, "collision", event->time);
    number(out, "number", run->books.collisions);
    impact(run, event, central);
    string(out, "model", collml_model_name(event->model));
    string(out, "regime", collml_regime_name(event->regime));
    raw(out, "extrapolated", event->extrapolated ? "true" : "false");
    number(out, "xi", event->xi);
    number(out, "xi_sigma", event->xi_sigma);
    number(out, "p_runner", event->p_runner);
    raw(out, "predicted", "{");
    three_masses(out, event->predicted);
    collml_text_put(out, "}");

    const double dust = event->dust[COLLML_ENTRY_MASS];
    double applied[3] = {0, 0, dust};
    for (int i = 0; i < event->count; i++) {
        applied[i < event->remnants && i < 2 ? i : 2] += event->after[i]->body[COLLML_BODY_MASS];
    }
    three_masses(out, applied);
    number(out, "fragments", event->count - event->remnants);
    number(out, "energy_change", event->energy_change);
    const int orbits = event->remnants > 0 && central != event->before[0];
    orbit(run, (orbits ? event->after : event->before)[0]->body, orbits ? central : NULL);
    body_list(out, "before", event->before, 2);
    body_list(out, "after", event->after, event->count);
    raw(out, "dust", "{");
    number(out, "mass", dust);
    for (int k = 0; k < COLLML_MATERIALS; k++) {
        number(out, collml_materials[k].name,
               dust > 0 ? event->dust[COLLML_ENTRY_IRON + k] / dust : 0);
    }
    collml_text_put(out, "}");
    raw(out, "lost", "{");
    number(out, "energy", event->lost[COLLML_ENTRY_ENERGY]);
    vector(out, "momentum", from(&event->lost[COLLML_ENTRY_MOMENTUM]));
    vector(out, "angular_momentum", from(&event->lost[COLLML_ENTRY_ANGULAR_MOMENTUM]));
    collml_text_put(out, "}}\n");
}
