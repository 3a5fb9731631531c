// The list of watches over the rows of a user's table. Each has a file of its own.
// That for nulls is not among them: it needs a column's numbers, so term/ calls it (nulls.h).
#pragma once

#include "csv/run.h"

RowWatches watches_for(const TableOptions *options);
