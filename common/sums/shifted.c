// Plain sums S of columns less their means err by about 1e-16 sqrt(S_ii S_jj). If S, scaled to a
// unit diagonal, has no eigenvalue below t, the error is within about 1e-16 / t of S in every
// direction. That stays true of a total of such blocks and exact ones, whatever else they hold,
// so the test needs nothing but the block: Cholesky's method must succeed on S - t diag(S).
#include "sums/shifted.h"

#include "base/memory.h"
#include "base/spool.h"

enum { FEWEST_COLUMNS = 64 }; // below this the exact sums cost less than the reading

static const double least_eigenvalue = 1e-2;

static void add_shifted(Triangle *sums, const Rows *rows, size_t columns, const double *shift,
                        Buffer *scratch)
{
    // Columns a power of two apart would all fall on the same few lines of the cache.
    const size_t stride = GRAM_TILE + ROW_GROUP;
    Buffer memory = {0};
    double *tile = scratch_aligned(&memory, columns * stride * sizeof *tile);
    bool weighted = rows->weight != rows_column(rows, BIAS_COLUMN);
    for (size_t first = 0; first < rows->count; first += GRAM_TILE) {
        Matrix x = {tile, stride, columns, smaller(GRAM_TILE, rows->stride - first)};
        for (size_t j = 0; j < columns; j++) {
            Matrix ones = {rows_column(rows, BIAS_COLUMN) + first, 0, 1,
                           x.rows}; // 0 in the padding
            memcpy(tile + j * stride, rows_column(rows, j) + first, x.rows * sizeof *tile);
            kernels->combine(&ones, &(double){-shift[j]}, false, tile + j * stride);
        }
        gram_add_matrix(sums, &x, weighted ? rows->weight + first : NULL, false, scratch);
    }
    buffer_free(&memory);
}

// Cholesky's factor, column by column, so that each step is a matrix times a few vectors.
typedef struct {
    double *columns;
    size_t size, stride;
} Lower;

enum { PANEL = 4 }; // columns that share one reading of those before them

// Takes the part that the columns from `first` to `end` explain out of `count` later ones.
static void eliminate(const Lower *lower, size_t first, size_t end, size_t count, double *room)
{
    size_t top = end / ROW_GROUP * ROW_GROUP, stride = lower->stride;
    const double *factors[PANEL];
    double *later[PANEL];
    for (size_t j = 0; j < count; j++) {
        double *row = room + j * stride;
        for (size_t k = first; k < end; k++)
            row[k - first] = -lower->columns[k * stride + end + j];
        factors[j] = row;
        later[j] = lower->columns + (end + j) * stride + top;
    }
    Matrix earlier = {lower->columns + first * stride + top, stride, end - first, stride - top};
    kernels->combine_several(&earlier, factors, count, later);
}

static bool divide_by_pivot(const Lower *lower, size_t j)
{
    double *column = lower->columns + j * lower->stride;
    if (!(column[j] > 0) || !isfinite(column[j]))
        return false;
    double scale = 1 / sqrt(column[j]);
    for (size_t i = j / ROW_GROUP * ROW_GROUP; i < lower->size; i++)
        column[i] = i < j ? 0 : column[i] * scale;
    return true;
}

static bool is_well_conditioned(const Triangle *sums, Buffer *scratch)
{
    size_t size = sums->size, stride = round_up(size, ROW_GROUP);
    size_t bytes = (size + PANEL) * stride * sizeof(double);
    Lower lower = {memset(scratch_aligned(scratch, bytes), 0, bytes), size, stride};
    double *room = lower.columns + size * stride;
    for (size_t i = 0; i < size; i++) {
        const DoubleDouble *row = triangle_at(sums, i, 0);
        for (size_t j = 0; j < i; j++)
            lower.columns[j * stride + i] = row[j].lo;
        lower.columns[i * stride + i] = row[i].lo * (1 - least_eigenvalue);
    }
    for (size_t first = 0; first < size; first += PANEL) {
        size_t count = smaller(PANEL, size - first);
        eliminate(&lower, 0, first, count, room);
        for (size_t j = first; j < first + count; j++) {
            eliminate(&lower, first, j, 1, room);
            if (!divide_by_pivot(&lower, j))
                return false;
        }
    }
    return true;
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
    bool safe = is_well_conditioned(gram, scratch);
    if (safe)
        unshift(gram, shift);
    else
        triangle_clear(gram, layout->dense);
    free(totals);
    free(shift);
    return safe;
}
