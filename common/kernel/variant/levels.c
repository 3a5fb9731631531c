// Rows added up by their levels, for the part of X'WX where a level meets the dense columns.
#include "base/memory.h"
#include "kernel/variant/lanes.h"

// Lays out rows as the cells that they are added to: each value in a high word.
static void turn_rows(const Matrix *x, size_t first, size_t width, DoubleDouble *rows)
{
    for (size_t j = 0; j < x->columns; j++) {
        const double *column = x->values + j * x->stride + first;
        UNROLLED for (size_t row = 0; row < ROW_GROUP; row++) rows[row * width + j].hi =
            column[row];
    }
}

INLINE void scatter_row(const DoubleDouble *row, size_t columns, DoubleDouble scale, bool exact,
                        DoubleDouble *cells)
{
    for (size_t j = 0; exact && j < columns; j += LANES) {
        Lanes values = load_dd(row + j).hi;
        DoubleDoubleLanes product = exact_product(values, all(scale.hi));
        product.lo = fused(values, all(scale.lo), product.lo);
        store_dd(cells + j, dd_lanes_add(load_dd(cells + j), product));
    }
    for (size_t j = 0; !exact && j < columns; j += LANES / 2)
        store(cells + j, fused(load(row + j), all(scale.hi), load(cells + j)));
}

void VARIANT(scatter_rows)(const Matrix *x, const uint32_t *start, const DoubleDouble *scale,
                           bool exact, DoubleDouble *cells, double *scratch)
{
    const size_t columns = x->columns, width = round_up(columns, LANES);
    DoubleDouble *rows = memset(scratch, 0, ROW_GROUP * width * sizeof(DoubleDouble));
    for (size_t first = 0; first < x->rows; first += ROW_GROUP) {
        turn_rows(x, first, width, rows);
        size_t count = smaller(ROW_GROUP, x->rows - first);
        for (size_t row = 0; row < count; row++)
            scatter_row(rows + row * width, columns, scale[first + row], exact,
                        cells + start[first + row]);
    }
}

// A row of the table has the high words of its sums and then, if they are exact, the low words.
INLINE void add_to_table_row(DoubleDoubleLanes value, bool exact, size_t width, double *sums)
{
    if (!exact) {
        store(sums, load(sums) + value.hi);
        return;
    }
    DoubleDoubleLanes sum = exact_sum(load(sums), value.hi);
    store(sums, sum.hi);
    store(sums + width, load(sums + width) + (sum.lo + value.lo));
}

INLINE void add_rows_to_table(const Matrix *x, const double *weight, const uint32_t *start,
                              size_t lists, bool exact, double *table, double *turned)
{
    const size_t columns = x->columns, stride = x->stride, rows = x->rows;
    const size_t width = round_up(columns, ROW_GROUP);
    // Many rows are turned at once, so that they have reached the cache before they are read.
    for (size_t first = 0; first < rows; first += TURNED_ROWS) {
        size_t count = smaller(TURNED_ROWS, rows - first);
        for (size_t group = 0; group < count; group += ROW_GROUP) {
            for (size_t j = 0; j < columns; j++) {
                const double *column = x->values + j * stride + first + group;
                double *to = turned + group * width + j;
                UNROLLED for (size_t row = 0; row < ROW_GROUP; row++) to[row * width] = column[row];
            }
        }
        for (size_t j = 0; j < columns; j += LANES) {
            for (size_t row = 0; row < count; row++) {
                DoubleDoubleLanes value =
                    exact_product(load(turned + row * width + j), all(weight[first + row]));
                for (size_t list = 0; list < lists; list++)
                    add_to_table_row(value, exact, width,
                                     table + start[list * stride + first + row] + j);
            }
        }
    }
}

void VARIANT(tabulate_rows)(const Matrix *x, const double *weight, const uint32_t *start,
                            size_t lists, bool exact, double *table, double *scratch)
{
    memset(scratch, 0, TURNED_ROWS * round_up(x->columns, ROW_GROUP) * sizeof *scratch);
    if (exact)
        add_rows_to_table(x, weight, start, lists, true, table, scratch);
    else
        add_rows_to_table(x, weight, start, lists, false, table, scratch);
}
