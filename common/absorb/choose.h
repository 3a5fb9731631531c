// Which categories are absorbed: eliminated from the equations, so that their levels cost no more
// than their sums do. What is left is solved densely.
#pragma once

#include "family/rows.h"

enum {
    MOST_WIDE_COLUMNS = 1000000, // numbers, the columns of splines, and levels
    MOST_ABSORBED_LEVELS = 10000000,
    MOST_ABSORBED_CELLS = 1 << 30, // levels times dense columns: 16 GB of sums
};

typedef enum {
    SIZE_FITS,
    SIZE_TOO_MANY_COEFFICIENTS, // even without the categories
    SIZE_TOO_MANY_EQUATIONS,    // only a model of one equation can absorb
    SIZE_TOO_MANY_COLUMNS,
    SIZE_TOO_MANY_LEVELS,
    SIZE_TOO_MANY_CELLS,
} SizeVerdict;

// Marks the factors, and the layout. It absorbs nothing unless the user has asked, or the
// coefficients pass the limit.
SizeVerdict absorb_choose(RowLayout *layout, size_t equations);

size_t absorbed_category_count(const RowLayout *layout);

// Then no absorbing would help, and none is done. Only a penalised fit can be made, as a wide one.
bool has_too_many_numbers(const RowLayout *layout, size_t equations);
