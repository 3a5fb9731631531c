// Plain sums S of columns less their means err by about 1e-16 sqrt(S_ii S_jj). If S, scaled to a
// unit diagonal, has no eigenvalue below t, the error is within about 1e-16 / t of S in every
// direction. That stays true of a total of such blocks and exact ones, whatever else they hold,
// so the test needs nothing but the block: Cholesky's method must succeed on S - t diag(S).
#include "sums/shifted.h"

#include "base/memory.h"
#include "base/spool.h"
#include "kernel/dot.h"

static const double least_eigenvalue = 1e-2;

bool shifted_rows_may_do(const RowLayout *layout, size_t rows)
{
    enum { FEWEST_COLUMNS = 64 }; // below this the exact sums cost less than the reading
    // A column might be explained by the levels, which the test does not see.
    return layout->dense >= FEWEST_COLUMNS && !layout->factor_count &&
           2 * rows >= 3 * layout->dense;
}

// The means of the first rows are near enough.
static double *find_shift(const RowLayout *layout, const Rows *rows)
{
    DoubleDouble *totals = NEW(DoubleDouble, layout->dense);
    double *shift = NEW(double, layout->dense);
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->project(&x, rows->weight, false, totals);
    for (size_t j = BIAS_COLUMN + 1; j < layout->dense; j++)
        shift[j] = totals[j].hi / totals[BIAS_COLUMN].hi;
    free(totals);
    return shift;
}

static void sum_tiles(ShiftedRows *shifted, const RowLayout *layout)
{
    if (!shifted->sums.cells)
        square_clear(&shifted->sums, layout->dense);
    square_add_products(&shifted->sums, shifted->tiles, shifted->tile_count);
    shifted->tile_count = 0;
}

void shifted_rows_add(ShiftedRows *shifted, const RowLayout *layout, const Rows *rows)
{
    if (!shifted->shift)
        shifted->shift = find_shift(layout, rows);
    shifted->rows += rows->count;
    const double *ones = rows_column(rows, BIAS_COLUMN); // 0 in the padding
    size_t tiles = round_up(rows->stride, GRAM_TILE) / GRAM_TILE;
    size_t length = round_up(round_up(rows->stride, tiles) / tiles, ROW_GROUP),
           stride = odd_stride(length);
    // A large square is summed on all threads, which need several tiles to pay for their start.
    size_t most_tiles = layout->dense >= LARGE_SQUARE ? MOST_TILES : 1;
    size_t tile_size = layout->dense * odd_stride(GRAM_TILE);
    double *room = scratch_aligned(shifted->memory, most_tiles * tile_size * sizeof *room);
    for (size_t first = 0; first < rows->count; first += length) {
        size_t count = smaller(length, rows->stride - first);
        double roots[GRAM_TILE], *tile = room + shifted->tile_count * tile_size;
        for (size_t row = 0; row < count; row++)
            roots[row] = sqrt(rows->weight[first + row]);
        for (size_t j = 0; j < layout->dense; j++) {
            double *column =
                memcpy(tile + j * stride, rows_column(rows, j) + first, count * sizeof *tile);
            padded_add(-shifted->shift[j], ones + first, column, count);
            if (rows->weight != ones)
                kernels->triple_products(column, roots, ones + first, count, column);
        }
        shifted->tiles[shifted->tile_count++] = (Matrix){tile, stride, layout->dense, count};
        if (shifted->tile_count == most_tiles)
            sum_tiles(shifted, layout);
    }
}

static bool is_well_conditioned(const Square *sums)
{
    Square less = {0};
    square_clear(&less, sums->size);
    for (size_t i = 0; i < sums->size; i++) {
        memcpy(square_row(&less, i), square_row(sums, i), i * sizeof(double));
        square_row(&less, i)[i] = square_row(sums, i)[i] * (1 - least_eigenvalue);
    }
    bool is_definite = square_factor(&less);
    square_free(&less);
    return is_definite;
}

// Adds shift[i] times the bias to each row i, and then to each column, in double-double.
static void add_unshifted(Triangle *gram, const Square *sums, const double *shift)
{
    size_t size = sums->size;
    DoubleDouble *shifts = NEW(DoubleDouble, 3 * size), *totals = shifts + size,
                 *row = totals + size;
    for (size_t i = 0; i < size; i++) {
        shifts[i] = dd(shift[i]);
        totals[i] = dd(square_row(sums, i)[BIAS_COLUMN]);
    }
    triangle_grow(gram, size);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            row[j] = dd(square_row(sums, i)[j]);
        kernels->dd_axpy(shifts[i], totals, row, i + 1);
        kernels->dd_axpy(row[BIAS_COLUMN], shifts, row, i + 1);
        kernels->dd_add_all(row, triangle_at(gram, i, 0), i + 1);
    }
    free(shifts);
}

bool shifted_rows_sum(ShiftedRows *shifted, const RowLayout *layout, Triangle *gram)
{
    bool is_safe = shifted_rows_may_do(layout, shifted->rows);
    if (is_safe)
        sum_tiles(shifted, layout);
    is_safe = is_safe && is_well_conditioned(&shifted->sums);
    if (is_safe)
        add_unshifted(gram, &shifted->sums, shifted->shift);
    square_free(&shifted->sums);
    free(shifted->shift);
    *shifted = (ShiftedRows){shifted->memory};
    return is_safe;
}
