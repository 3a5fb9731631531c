// The watch for a row that is a sum of the others.
#pragma once

#include "csv/run.h"

extern const RowWatch totals_watch;
