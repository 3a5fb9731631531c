// Whether a row is the sum of rows above it, to within the rounding of printed figures, and too
// closely for chance.
#pragma once

#include "csv/block.h"

// Eight columns that add up leave no doubt about the rest.
enum { FEWEST_SUMMED = 4, MOST_SUMMED_COLUMNS = 8 };

typedef struct {
    double values[MOST_SUMMED_COLUMNS]; // NaN where missing
} SummedRow;

typedef struct {
    size_t fields[MOST_SUMMED_COLUMNS], count;
} SummedFields;

SummedFields summed_fields_of(const Dialect *dialect); // its first columns of numbers
void summed_rows_read(SummedRow *rows, const SummedFields *fields, const Block *block, size_t first,
                      size_t count);

// How many rows just above rows[last] add up to it; or 0. `sum_from_top` is of all above it.
size_t rows_summed_by(const SummedRow *rows, size_t last, size_t columns,
                      const SummedRow *sum_from_top);

// Some rows of one column. Zeroed, it has none.
typedef struct {
    double sum, count, least, most, place;
} ColumnSummary;

void column_summary_add(ColumnSummary *summary, double value);

// The chance that an ordinary value would be as near to their sum or their mean as this one is; or
// NaN if it is neither.
double chance_as_summary(const ColumnSummary *summary, double value);

// For one column of a long table, of whose rows only the sum is known.
bool is_rounded_sum(double total, double sum, size_t count);

// Whether a total has enough digits for a match to be no accident.
bool is_telling_total(double total);
