#ifndef COLLML_PHYSICS_RADIUS_H
#define COLLML_PHYSICS_RADIUS_H

/* Bulk density (kg/m^3) of a body of 30% iron and 70% quartz; mass in Earth masses. */
double collml_bulk_density(double mass);

#endif
