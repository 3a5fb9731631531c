// The watch for a row that is a sum of the others.
#pragma once

#include "csv/run.h"

extern const RowWatch totals_watch;

bool is_rating(Text label); // among which Average is likely to be one too
