// All that least squares needs of its rows, and what any other fit needs to begin. Sums of
// different rows add up to the sums of them all, whether from threads, folds or machines.
//
// Threads each make a part with sums_begin. Only the one whose turn it is to merge may call
// sums_finish on the total, so the order of the additions never varies.
#pragma once

#include "sums/gram.h"
#include "sums/level_sums.h"

typedef struct {
    DoubleDouble weight;
    DoubleDouble observations; // rows, counts and trials alike, whatever their weights
} ClassSums;

// The sums that are not of any column.
typedef struct {
    size_t rows;
    DoubleDouble frequency; // how many rows those stand for
    LikelihoodConstants constants;
} RowTotals;

// Of one column of a wide layout.
typedef struct {
    DoubleDouble total, square;
} ColumnSums;

// Zeroed, they are the sums of no rows. The fields are sums.c's own: use the functions.
typedef struct {
    RowTotals totals;
    Triangle gram;       // X'WX, exact
    LevelSums levels;    // where they are many, the levels' part, which `gram` then lacks
    ColumnSums *columns; // where the layout is wide, these take the place of both
    size_t column_count;
    Extent *ranges; // of the dense columns
    size_t dense;
    ClassSums *classes; // by code
    size_t class_count;
} Sums;

// Making them

// The part that a thread can do alone, replacing what `part` held.
void sums_begin(Sums *part, const RowLayout *layout, const Rows *rows, Buffer *scratch);

// The same without the dense columns' products, for a caller that sums those otherwise.
void sums_begin_without_products(Sums *part, const RowLayout *layout, const Rows *rows);

// Adds that part and the rest, once the rows' codes are final.
void sums_finish(Sums *total, const Sums *part, const RowLayout *layout, const Rows *rows,
                 Buffer *scratch);

void sums_add(Sums *total, const Sums *part);
void sums_free(Sums *sums);

// Adding to them piece by piece, as when they come from a file

void sums_make_room(Sums *sums, const RowLayout *layout);
void sums_add_totals(Sums *sums, RowTotals totals);
void sums_add_class(Sums *sums, size_t code, ClassSums class);
void sums_add_range(Sums *sums, size_t column, Extent range);
void sums_add_product(Sums *sums, size_t i, size_t j, DoubleDouble product);

// For the caller of sums_begin_without_products. Frees them.
void sums_add_dense_products(Sums *sums, Triangle *products);

// Takes over X'WX, as a pass has summed it, into sums that have none.
void sums_take_products(Sums *sums, const RowLayout *layout, Triangle *gram, LevelSums *levels);

// Reading them

RowTotals sums_totals(const Sums *sums);
size_t sums_rows(const Sums *sums);
double sums_frequency(const Sums *sums);
double sums_weight(const Sums *sums);
ClassSums sums_class(const Sums *sums, size_t code); // 0 for a class that no row has
Extent sums_range(const Sums *sums, size_t dense_column);

// The weighted sum of products of two columns; 0 for a level that no row has. That of two
// levels is slow where the sums keep their levels apart. A wide layout has only the products with
// the bias, and the squares.
DoubleDouble sums_product(const Sums *sums, size_t i, size_t j);

// The same, of their deviations from their means.
DoubleDouble sums_centred(const Sums *sums, size_t i, size_t j);

double sums_mean(const Sums *sums, size_t column);

// The population deviation; 0 if the column is constant to within rounding.
double sums_deviation(const Sums *sums, size_t column);

// The root of the weighted mean of a column's squares.
double sums_root_mean_square(const Sums *sums, size_t column);

// The mean weight of an observation: 1 unless there are weights besides counts and trials.
double sums_unit_weight(const Sums *sums);

// For least squares: the residual sum of squares at `b`, whose entry for the target is 0.
// Leaves X'W(Xb - y) in `product`.
double sums_residual_squares(const Sums *sums, const RowLayout *layout, DoubleDouble *b,
                             DoubleDouble *product);

// X'WX, for the solvers: all of it, unless the sums keep their levels apart.
const Triangle *sums_gram(const Sums *sums);
const LevelSums *sums_levels(const Sums *sums); // or NULL

// Makes `whole`, which must be empty, a copy whose levels are in its triangle. `whole` may also be
// the sums themselves.
void sums_make_whole(Sums *whole, const Sums *sums);
