/* The state at first contact, from the two-body energy and angular momentum. */
#include "resolve/resolve.h"

/* In the pair's units. */
#define COINCIDENT 1e-12
#define FARTHEST 1e12
#define FASTEST 1e9
#define GRAZE_ROUNDING 1e-9

/* At contact the eccentricity vector is a n + c (h x n), which this solves for the normal n. */
static vec3 inbound_normal(vec3 direction, vec3 velocity, vec3 momentum, double closing_speed) {
    const vec3 eccentricity = minus(cross(velocity, momentum), direction);
    const vec3 normal = plus(scaled(squared(momentum) - 1, eccentricity), -closing_speed,
                             cross(momentum, eccentricity));
    return squared(normal) > 1e-24 ? unit(normal) : direction; /* a circular orbit has no apse */
}

int collml_find_contact(const collml_settings *settings, const collml_body *target,
                        const collml_body *impactor, collml_contact *contact) {
    contact->v_ratio = 0;
    contact->angle_deg = 90;
    contact->energy = 0;
    const double total = target->mass + impactor->mass;
    if (total == 0) {
        return COLLML_NO_COLLISION;
    }
    contact->distance = target->radius + impactor->radius;
    contact->speed = sqrt(settings->G * total / contact->distance);
    const vec3 position =
        scaled(1 / contact->distance, minus(from(impactor->pos), from(target->pos)));
    const vec3 velocity = scaled(1 / contact->speed, minus(from(impactor->vel), from(target->vel)));
    const double separation = length(position);
    if (separation < COINCIDENT) {
        return COLLML_BAD_POS;
    }
    if (squared(velocity) > 2 * FASTEST * FASTEST) {
        return COLLML_BAD_VEL;
    }

    contact->infinity_squared = squared(velocity) - 2 / separation;
    contact->energy = 0.5 * (target->mass * impactor->mass / total) * contact->infinity_squared *
                      contact->speed * contact->speed;
    /* The speed is that at the true radii; the angle is that on the host's, however inflated. */
    contact->v_ratio = sqrt(larger(1 + contact->infinity_squared / (2 * settings->inflation), 0));
    if (separation > FARTHEST) {
        return COLLML_NO_COLLISION;
    }
    contact->momentum = cross(position, velocity);
    const double momentum = length(contact->momentum);
    const double speed = sqrt(larger(contact->infinity_squared + 2, 0));
    if (separation > 1 && momentum > speed * (1 + GRAZE_ROUNDING)) {
        return COLLML_NO_COLLISION;
    }
    /* An orbit that lies wholly inside the contact distance counts as a graze. */
    const double along = larger(larger(speed, momentum), COINCIDENT);
    contact->sin_angle = momentum / along;
    contact->angle_deg = smaller(asin(contact->sin_angle) * (180 / COLLML_PI), 90);
    if (separation > REACH && dot(position, velocity) > 0 && !settings->confirmed) {
        return COLLML_NO_COLLISION;
    }

    const double cos_angle = sqrt(1 - contact->sin_angle * contact->sin_angle);
    contact->normal = inbound_normal(scaled(1 / separation, position), velocity, contact->momentum,
                                     speed * cos_angle);
    contact->sideways = scaled(1 / along, cross(contact->momentum, contact->normal));
    contact->heading = plus(contact->sideways, -cos_angle, contact->normal);
    return COLLML_OK;
}
