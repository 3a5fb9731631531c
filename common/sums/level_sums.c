// Crossings are only appended, which is far quicker than looking each one up. Now and then the
// shares of each cell are merged, so that the list grows with the cells and not with the rows.
#include "sums/level_sums.h"

#include "base/memory.h"
#include "base/spool.h"

enum {
    FEWEST_TO_MERGE = 1 << 22, // shares, which is 64 MB
};

void level_sums_grow(LevelSums *sums, size_t dense, size_t columns)
{
    if (sums->cells && columns <= sums->columns)
        return;
    size_t used = (larger(sums->columns, dense) - dense) * (dense + 1);
    size_t needed = (columns - dense) * (dense + 1) + CELLS_TOUCHED_BEYOND;
    RESERVE(sums->cells, sums->cell_capacity, needed);
    memset(sums->cells + used, 0, (needed - used) * sizeof *sums->cells);
    sums->dense = dense;
    sums->columns = columns;
}

void level_sums_clear(LevelSums *sums)
{
    sums->columns = sums->crossing_count = sums->merged_count = 0;
}

void level_sums_free(LevelSums *sums)
{
    free(sums->cells);
    free(sums->crossings);
    *sums = (LevelSums){0};
}

// Each cell has a share for each of its two halves at most.
static void reserve_cells(LevelSums *sums, size_t cells)
{
    RESERVE(sums->crossings, sums->crossing_capacity, sums->crossing_count + 2 * cells);
}

static inline void append_cell(LevelSums *sums, size_t i, size_t j, DoubleDouble value)
{
    uint32_t row = (uint32_t)larger(i, j), column = (uint32_t)smaller(i, j);
    if (value.hi != 0)
        sums->crossings[sums->crossing_count++] = (Crossing){row, column, value.hi};
    if (value.lo != 0)
        sums->crossings[sums->crossing_count++] = (Crossing){row, column, value.lo};
}

static inline Crossing renumbered(Crossing crossing, const uint32_t *place)
{
    size_t i = place ? place[crossing.row] : crossing.row;
    size_t j = place ? place[crossing.column] : crossing.column;
    return (Crossing){(uint32_t)smaller(i, j), (uint32_t)larger(i, j), crossing.share};
}

// A counting sort, which keeps the shares of each row in their order.
static void sort_into_rows(const LevelSums *sums, const uint32_t *place, SparseRows *rows)
{
    for (size_t k = 0; k < sums->crossing_count; k++) {
        Crossing crossing = renumbered(sums->crossings[k], place);
        if (crossing.column != UNPLACED)
            rows->start[crossing.row + 1]++;
    }
    for (size_t i = 0; i < rows->count; i++)
        rows->start[i + 1] += rows->start[i];
    size_t *next = COPY_OF(rows->start, rows->count);
    for (size_t k = 0; k < sums->crossing_count; k++) {
        Crossing crossing = renumbered(sums->crossings[k], place);
        if (crossing.column == UNPLACED)
            continue;
        size_t at = next[crossing.row]++;
        rows->column[at] = crossing.column;
        rows->value[at] = dd(crossing.share);
    }
    free(next);
}

static void merge_within_rows(SparseRows *rows)
{
    size_t *past_latest = NEW(size_t, rows->count); // for each column: just past its latest cell
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        size_t first = rows->start[i], end = rows->start[i + 1];
        rows->start[i] = kept;
        for (size_t k = first; k < end; k++) {
            uint32_t column = rows->column[k];
            if (past_latest[column] > rows->start[i]) {
                dd_accumulate(&rows->value[past_latest[column] - 1], rows->value[k]);
                continue;
            }
            rows->column[kept] = column;
            rows->value[kept] = rows->value[k];
            past_latest[column] = ++kept;
        }
    }
    rows->start[rows->count] = kept;
    free(past_latest);
}

void level_sums_list_crossings(const LevelSums *sums, const uint32_t *place, SparseRows *rows)
{
    rows->count = sums->columns;
    RESIZE(rows->start, rows->count + 1);
    RESIZE(rows->column, sums->crossing_count);
    RESIZE(rows->value, sums->crossing_count);
    memset(rows->start, 0, (rows->count + 1) * sizeof *rows->start);
    sort_into_rows(sums, place, rows);
    merge_within_rows(rows);
}

void sparse_rows_free(SparseRows *rows)
{
    free(rows->start);
    free(rows->column);
    free(rows->value);
    *rows = (SparseRows){0};
}

// Waiting until the list has doubled keeps the cost of merging in proportion to the rows.
static void merge_if_long(LevelSums *sums)
{
    if (sums->crossing_count < larger(FEWEST_TO_MERGE, 2 * sums->merged_count))
        return;
    SparseRows rows = {0};
    level_sums_list_crossings(sums, NULL, &rows);
    sums->crossing_count = 0;
    reserve_cells(sums, rows.start[rows.count]);
    for (size_t i = 0; i < rows.count; i++)
        for (size_t k = rows.start[i]; k < rows.start[i + 1]; k++)
            append_cell(sums, i, rows.column[k], rows.value[k]);
    sums->merged_count = sums->crossing_count;
    sparse_rows_free(&rows);
}

static inline DoubleDouble times(DoubleDouble scale, double value)
{
    return value == 1 ? scale : dd_multiply(scale, dd(value));
}

// Two factors of few levels meet in the same cells again and again, so those are summed first.
static void add_tabled_crossings(LevelSums *sums, const Rows *rows, const DoubleDouble *scale,
                                 const Factor *factor, const Factor *other)
{
    const int32_t *codes = rows_codes(rows, factor->category);
    const int32_t *other_codes = rows_codes(rows, other->category);
    const double *values = rows_column(rows, other->partner);
    DoubleDouble *table = NEW(DoubleDouble, factor->levels * other->levels);
    for (size_t row = 0; row < rows->count; row++)
        dd_accumulate(&table[(size_t)codes[row] * other->levels + (size_t)other_codes[row]],
                      times(scale[row], values[row]));
    for (size_t i = 0; i < factor->levels; i++)
        for (size_t j = 0; j < other->levels; j++)
            append_cell(sums, factor->column[i], other->column[j], table[i * other->levels + j]);
    free(table);
}

// `scale` is each row's weight, times its value in the first factor.
static void add_crossings(LevelSums *sums, const Rows *rows, const DoubleDouble *scale,
                          const Factor *factor, const Factor *other)
{
    reserve_cells(sums, rows->count);
    if (factor->levels * other->levels <= rows->count) {
        add_tabled_crossings(sums, rows, scale, factor, other);
        return;
    }
    const int32_t *codes = rows_codes(rows, factor->category);
    const int32_t *other_codes = rows_codes(rows, other->category);
    const double *values = rows_column(rows, other->partner);
    for (size_t row = 0; row < rows->count; row++)
        append_cell(sums, factor->column[codes[row]], other->column[other_codes[row]],
                    times(scale[row], values[row]));
}

typedef struct {
    DoubleDouble *scale; // each row's weight, times its value in the factor
    uint32_t *start;     // of its level's cells
    double *turned;      // for the kernel
} RowScratch;

// Also asks the cache for the rows' cells.
static void locate_rows(const LevelSums *sums, const Factor *factor, const Rows *rows, size_t first,
                        size_t count, const double *weight, RowScratch room)
{
    enum { CELLS_IN_CACHE_LINE = 4 };
    const int32_t *codes = rows_codes(rows, factor->category);
    const double *values = rows_column(rows, factor->partner);
    for (size_t row = first; row < first + count; row++) {
        const DoubleDouble *cells = level_sums_row(sums, factor->column[codes[row]]);
        for (size_t j = 0; j < sums->dense; j += CELLS_IN_CACHE_LINE)
            __builtin_prefetch(&cells[j]);
        __builtin_prefetch(&cells[sums->dense]);
        room.start[row] = (uint32_t)(cells - sums->cells);
        room.scale[row] = times(dd(weight[row]), values[row]);
    }
}

// For a few columns this beats the kernel, whose vectors would straddle the cache's lines.
static void scatter_in_doubles(const Matrix *x, const uint32_t *start, const DoubleDouble *scale,
                               DoubleDouble *cells)
{
    for (size_t j = 0; j < x->columns; j++) {
        const double *column = x->values + j * x->stride;
        for (size_t row = 0; row < x->rows; row++)
            cells[start[row] + j].hi += scale[row].hi * column[row];
    }
}

// A few rows at a time, so that their cells are fetched together, and used while they are at hand.
static void add_factor(LevelSums *sums, const Factor *factor, const Rows *rows,
                       const double *weight, bool exact, RowScratch room)
{
    enum { ROWS_AT_A_TIME = 8 * ROW_GROUP, FEW_COLUMNS = 8 };
    const double *values = rows_column(rows, factor->partner);
    for (size_t first = 0; first < rows->count; first += ROWS_AT_A_TIME) {
        size_t count = smaller(ROWS_AT_A_TIME, rows->count - first);
        locate_rows(sums, factor, rows, first, count, weight, room);
        Matrix x = {rows->dense + first, rows->stride, sums->dense, count};
        if (!exact && sums->dense <= FEW_COLUMNS)
            scatter_in_doubles(&x, room.start + first, room.scale + first, sums->cells);
        else
            kernels->scatter_rows(&x, room.start + first, room.scale + first, exact, sums->cells,
                                  room.turned);
        for (size_t row = first; row < first + count; row++)
            dd_accumulate(&sums->cells[room.start[row] + sums->dense],
                          times(room.scale[row], values[row]));
    }
}

void level_sums_add_rows(LevelSums *sums, const RowLayout *layout, const Rows *rows,
                         const double *weight, bool exact, Buffer *scratch)
{
    level_sums_grow(sums, layout->dense, layout->columns);
    size_t turned = (layout->dense + CELLS_TOUCHED_BEYOND) * ROW_GROUP;
    DoubleDouble *scale = scratch_aligned(scratch, (rows->stride + turned) * sizeof *scale +
                                                       rows->stride * sizeof(uint32_t));
    RowScratch room = {scale, (uint32_t *)(scale + rows->stride + turned),
                       (double *)(scale + rows->stride)};
    for (size_t f = 0; f < layout->factor_count; f++) {
        add_factor(sums, &layout->factors[f], rows, weight, exact, room);
        for (size_t other = 0; other < f; other++)
            add_crossings(sums, rows, scale, &layout->factors[f], &layout->factors[other]);
    }
    merge_if_long(sums);
}

void level_sums_add(LevelSums *total, const LevelSums *part)
{
    level_sums_grow(total, part->dense, part->columns);
    kernels->dd_add_all(part->cells, total->cells,
                        (part->columns - part->dense) * (part->dense + 1));
    RESERVE(total->crossings, total->crossing_capacity,
            total->crossing_count + part->crossing_count);
    for (size_t k = 0; k < part->crossing_count; k++)
        total->crossings[total->crossing_count++] = part->crossings[k];
    merge_if_long(total);
}

// Or NULL, where two levels cross.
static DoubleDouble *cell_at(const LevelSums *sums, size_t i, size_t j)
{
    size_t level = larger(i, j), other = smaller(i, j);
    if (other == level)
        return level_sums_row(sums, level) + sums->dense;
    return other < sums->dense ? level_sums_row(sums, level) + other : NULL;
}

void level_sums_add_product(LevelSums *sums, size_t i, size_t j, DoubleDouble product)
{
    DoubleDouble *cell = cell_at(sums, i, j);
    if (cell) {
        dd_accumulate(cell, product);
        return;
    }
    reserve_cells(sums, 1);
    append_cell(sums, i, j, product);
    merge_if_long(sums);
}

DoubleDouble level_sums_product(const LevelSums *sums, size_t i, size_t j)
{
    DoubleDouble product = dd(0);
    if (larger(i, j) >= sums->columns)
        return product;
    const DoubleDouble *cell = cell_at(sums, i, j);
    if (cell)
        return *cell;
    for (size_t k = 0; k < sums->crossing_count; k++) {
        const Crossing *crossing = &sums->crossings[k];
        if (crossing->row == larger(i, j) && crossing->column == smaller(i, j))
            dd_accumulate(&product, dd(crossing->share));
    }
    return product;
}

void level_sums_multiply(const LevelSums *sums, const DoubleDouble *x, DoubleDouble *out)
{
    for (size_t i = sums->dense; i < sums->columns; i++) {
        const DoubleDouble *cells = level_sums_row(sums, i);
        dd_accumulate(&out[i], kernels->dd_dot(cells, x, sums->dense));
        dd_accumulate(&out[i], dd_multiply(cells[sums->dense], x[i]));
        kernels->dd_axpy(x[i], cells, out, sums->dense);
    }
    for (size_t k = 0; k < sums->crossing_count; k++) {
        Crossing crossing = sums->crossings[k];
        dd_accumulate(&out[crossing.row], times(x[crossing.column], crossing.share));
        dd_accumulate(&out[crossing.column], times(x[crossing.row], crossing.share));
    }
}
