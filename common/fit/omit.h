// A problem without the rows of some levels, wherever its rows are.
#pragma once

#include "fit/pass.h"

// It borrows the whole problem and the marks, and must not be moved.
typedef struct {
    Problem problem; // whose sums and columns are still the whole's
    const Problem *whole;
    const bool *omitted; // for each column; only the categories' own levels count
    bool shards_failed;
} Omission;

void omission_init(Omission *omission, const Problem *whole, const bool *omitted);

// The sums of the rows that are left, whose two classes have these weights. Shards can only make
// passes, so theirs are near enough to choose columns and a start by, with an exact frequency.
bool omission_sums(Omission *omission, const double *class_weights, Sums *sums, Error *error);
