// The levels' part of X'WX, for more levels than a triangle could hold. It takes memory for each
// level, and for each pair of levels that some row has together.
#pragma once

#include "family/rows.h"

// A share of the cell where two levels meet. A cell is the sum of all its shares.
typedef struct {
    uint32_t row, column; // the row is the greater
    double share;
} Crossing;

// Zeroed, it is empty. Columns are numbered as in the layout, so levels start at `dense`.
typedef struct {
    size_t dense, columns;
    DoubleDouble *cells; // for each level: its products with the dense columns, and then its square
    size_t cell_capacity;
    Crossing *crossings;
    size_t crossing_count, crossing_capacity;
    size_t merged_count; // how many were left when shares were last merged
} LevelSums;

void level_sums_grow(LevelSums *sums, size_t dense, size_t columns);
void level_sums_clear(LevelSums *sums); // keeps the memory
void level_sums_free(LevelSums *sums);

// Unless `exact`, products with the dense columns are summed in plain doubles. Those among levels
// never are, since their matrix must stay just as singular as it is.
void level_sums_add_rows(LevelSums *sums, const RowLayout *layout, const Rows *rows,
                         const double *weight, bool exact, Buffer *scratch);
void level_sums_add(LevelSums *total, const LevelSums *part);

// One column at least must be a level, and there must be room for both.
void level_sums_add_product(LevelSums *sums, size_t i, size_t j, DoubleDouble product);

// That of two different levels takes a search of all the crossings.
DoubleDouble level_sums_product(const LevelSums *sums, size_t i, size_t j);

// out += A x, for this part of the matrix.
void level_sums_multiply(const LevelSums *sums, const DoubleDouble *x, DoubleDouble *out);

static inline DoubleDouble *level_sums_row(const LevelSums *sums, size_t level_column)
{
    return sums->cells + (level_column - sums->dense) * (sums->dense + 1);
}

// The crossings' whole cells, each once: row i has those from start[i] up to start[i + 1].
typedef struct {
    size_t count;
    size_t *start;
    uint32_t *column;
    DoubleDouble *value;
} SparseRows;

// Column j is renumbered as place[j], unless `place` is NULL. A cell is in the row of its lesser
// number, and is left out if either is UNPLACED.
#define UNPLACED UINT32_MAX
void level_sums_list_crossings(const LevelSums *sums, const uint32_t *place, SparseRows *rows);
void sparse_rows_free(SparseRows *rows);

static inline SparseRow sparse_row(const SparseRows *rows, size_t i)
{
    size_t start = rows->start[i];
    return (SparseRow){rows->column + start, rows->value + start, rows->start[i + 1] - start};
}
