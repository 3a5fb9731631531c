// Pearson's correlations, each from the rows where both of its columns are present.
#pragma once

#include "base/double_double.h"
#include "base/text.h"

// Of the complete rows of two columns. Zeroed, there are none.
typedef struct {
    double count;
    DoubleDouble mean[2];
    double squares[2], products; // about the means
} PairMoments;

// Pairs are kept as a lower triangle, row by row, with the diagonal.
static inline size_t pair_count(size_t columns)
{
    return columns * (columns + 1) / 2;
}

static inline size_t pair_index(size_t a, size_t b)
{
    return a < b ? pair_count(b) + a : pair_count(a) + b;
}

// Fills `pairs` from columns of so many rows, which are NaN where missing.
void pairs_of_columns(PairMoments *pairs, const double *const *columns, size_t count, size_t rows,
                      Buffer *scratch);
void pairs_merge(PairMoments *total, const PairMoments *part, size_t count);

// NaN where either column is constant.
double pair_correlation(const PairMoments *pair);
