// Refuses a row that is labelled as a total or a mean, and is that of the rows just above it.
#pragma once

#include "csv/run.h"

extern const RowWatch subtotals_watch;
