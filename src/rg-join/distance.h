// The argument of --within: a number, with or without a unit.
#pragma once

#include "side.h"

typedef struct {
    double size; // infinite without a limit
    Text unit;   // empty for that of the key
} Distance;

// No option, NULL, is no limit. The distance borrows the option's text.
bool distance_read(const char *option, Distance *distance, Error *error);

// On the scale of side_position. `key_unit` may be NULL.
bool distance_on_scale(Distance distance, bool of_dates, const char *key_unit, double *size,
                       Error *error);
