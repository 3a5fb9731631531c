// Plain sums S of columns less their means err by about 1e-16 sqrt(S_ii S_jj). If S, scaled to a
// unit diagonal, has no eigenvalue below t, the error is within about 1e-16 / t of S in every
// direction. That stays true of a total of such blocks and exact ones, whatever else they hold,
// so the test needs nothing but the block: Cholesky's method must succeed on S - t diag(S).
#include "fit/shifted.h"

#include "base/memory.h"
#include "base/spool.h"

enum { FEWEST_COLUMNS = 64 }; // below this the exact sums cost less than the reading

static const double least_eigenvalue = 1e-2;

static void add_shifted(Triangle *sums, const Rows *rows, size_t columns, const double *shift,
                        Buffer *scratch)
{
    double *tile = NEW(double, columns *GRAM_TILE);
    bool weighted = rows->weight != rows_column(rows, BIAS_COLUMN);
    for (size_t first = 0; first < rows->count; first += GRAM_TILE) {
        Matrix x = {tile, GRAM_TILE, columns, smaller(GRAM_TILE, rows->stride - first)};
        for (size_t j = 0; j < columns; j++) {
            Matrix ones = {rows_column(rows, BIAS_COLUMN) + first, 0, 1,
                           x.rows}; // 0 in the padding
            memcpy(tile + j * GRAM_TILE, rows_column(rows, j) + first, x.rows * sizeof *tile);
            kernels->combine(&ones, &(double){-shift[j]}, false, tile + j * GRAM_TILE);
        }
        gram_add_matrix(sums, &x, weighted ? rows->weight + first : NULL, false, scratch);
    }
    free(tile);
}

// Column by column, so that each step is one matrix times a vector.
static bool is_well_conditioned(const Triangle *sums)
{
    size_t size = sums->size, stride = round_up(size, ROW_GROUP);
    double *lower = NEW(double, (stride + 1) * size), *row = lower + stride * size;
    bool definite = true;
    for (size_t j = 0; definite && j < size; j++) {
        double *column = lower + j * stride;
        size_t top = j / ROW_GROUP * ROW_GROUP;
        for (size_t i = j; i < size; i++)
            column[i] = triangle_at(sums, i, j)->lo * (i == j ? 1 - least_eigenvalue : 1);
        for (size_t k = 0; k < j; k++)
            row[k] = -lower[k * stride + j];
        kernels->combine(&(Matrix){lower + top, stride, j, stride - top}, row, false, column + top);
        definite = column[j] > 0 && isfinite(column[j]);
        double scale = 1 / sqrt(column[j]);
        for (size_t i = top; i < size; i++)
            column[i] = i < j ? 0 : column[i] * scale;
    }
    free(lower);
    return definite;
}

// Adds shift[i] times the bias to each row i, and then to each column, in double-double.
static void unshift(Triangle *sums, const double *shift)
{
    DoubleDouble *shifts = NEW(DoubleDouble, 2 * sums->size), *totals = shifts + sums->size;
    for (size_t i = 0; i < sums->size; i++) {
        shifts[i] = dd(shift[i]);
        totals[i] = dd(triangle_at(sums, i, BIAS_COLUMN)->lo);
    }
    for (size_t i = 0; i < sums->size; i++) {
        DoubleDouble *row = sums->cells + triangle_start(i);
        for (size_t j = 0; j <= i; j++)
            row[j] = dd(row[j].lo);
        kernels->dd_axpy(shifts[i], totals, row, i + 1);
        kernels->dd_axpy(row[BIAS_COLUMN], shifts, row, i + 1);
    }
    free(shifts);
}

bool gram_from_shifted(Triangle *gram, const RowLayout *layout, const Rows *rows, Buffer *scratch)
{
    // A column might be explained by the levels, which the test does not see.
    if (layout->dense < FEWEST_COLUMNS || layout->factor_count ||
        2 * rows->count < 3 * layout->dense)
        return false;
    DoubleDouble *totals = NEW(DoubleDouble, layout->dense);
    double *shift = NEW(double, layout->dense);
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->project(&x, rows->weight, false, totals);
    for (size_t j = BIAS_COLUMN + 1; j < layout->dense; j++)
        shift[j] = totals[j].hi / totals[BIAS_COLUMN].hi;
    add_shifted(gram, rows, layout->dense, shift, scratch);
    bool safe = is_well_conditioned(gram);
    if (safe)
        unshift(gram, shift);
    else
        triangle_clear(gram, layout->dense);
    free(totals);
    free(shift);
    return safe;
}
