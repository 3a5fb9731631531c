// Whether a row is the sum of rows above it, to within the rounding of printed figures, and too
// closely for chance.
#pragma once

#include "base/text.h"

// Eight columns that add up leave no doubt about the rest.
enum { FEWEST_SUMMED = 4, MOST_SUMMED_COLUMNS = 8 };

typedef struct {
    double values[MOST_SUMMED_COLUMNS]; // NaN where missing
} SummedRow;

// How many rows just above rows[last] add up to it; or 0. `sum_from_top` is of all above it.
size_t rows_summed_by(const SummedRow *rows, size_t last, size_t columns,
                      const SummedRow *sum_from_top);

// For one column of a long table, of whose rows only the sum is known.
bool is_rounded_sum(double total, double sum, size_t count);

// Whether a total has enough digits for a match to be no accident.
bool is_telling_total(double total);
