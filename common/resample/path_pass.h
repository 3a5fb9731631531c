// One pass over the rows that serves the fits of all the folds.
#pragma once

#include "path/path_fit.h"
#include "resample/sorted_rows.h"

// Fills the sums of every fit that needs them. Fit i holds out fold i, if there is one.
bool path_pass(const SortedRows *sorted, PathFit *fits, size_t count, Error *error);
