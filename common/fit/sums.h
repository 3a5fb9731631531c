// All that a linear fit needs of its rows, and what a logistic fit needs to begin. Sums of
// different rows add up to the sums of them all, whether from threads, folds or machines.
#pragma once

#include "fit/gram.h"

typedef struct {
    Wide weight, frequency;
} ClassSums;

// Zeroed, they are the sums of no rows.
typedef struct {
    Triangle gram;  // X'WX, exact
    Extent *ranges; // of the dense columns
    size_t dense, rows;
    Wide frequency;     // how many rows these stand for
    Wide log_precision; // summed, for the likelihood
    ClassSums *classes; // by code
    size_t class_count;
} Sums;

// The part that a thread can do alone, replacing what `part` held.
void sums_begin(Sums *part, const Shape *shape, const Rows *rows, Buffer *scratch);

// Adds that part and the rest, once the rows' codes are final.
void sums_finish(Sums *total, const Sums *part, const Shape *shape, const Rows *rows,
                 Buffer *scratch);

void sums_add(Sums *total, const Sums *part);
void sums_grow(Sums *sums, size_t dense, size_t columns, size_t classes);
void sums_free(Sums *sums);

static inline double sums_weight(const Sums *sums)
{
    return triangle_at(&sums->gram, BIAS_COLUMN, BIAS_COLUMN)->hi;
}

double sums_mean(const Sums *sums, size_t column);

// The weighted sum of products of two columns' deviations from their means.
Wide sums_centred(const Sums *sums, size_t i, size_t j);

// The population deviation; 0 if the column is constant to within rounding.
double sums_deviation(const Sums *sums, size_t column);
