// Dates at the tics of an axis.
#pragma once

#include "figure.h"

// `axis` is "x" or "y". Days beyond the calendar keep their numbers.
void put_date_tics(Buffer *script, const char *axis, Extent days);
