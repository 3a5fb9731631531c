#include "sums/gram.h"

#include "base/memory.h"
#include "base/spool.h"

void gram_add_matrix(Triangle *gram, const Matrix *x, const double *weight, bool exact,
                     Buffer *scratch)
{
    size_t weighed = weight ? x->columns * 2 * GRAM_TILE : 0;
    double *room = scratch_aligned(scratch, (weighed + x->columns) * sizeof *room);
    triangle_grow(gram, x->columns);
    kernels->gram(x, weight, exact, gram->cells, room + weighed, room);
}

void gram_add_dense(Triangle *gram, const RowLayout *layout, const Rows *rows, const double *weight,
                    bool exact, Buffer *scratch)
{
    Matrix x = rows_matrix(rows, layout->dense);
    gram_add_matrix(gram, &x, weight == rows_column(rows, BIAS_COLUMN) ? NULL : weight, exact,
                    scratch);
}

// Each factor's column, for each row.
typedef struct {
    const RowLayout *layout;
    const Rows *rows;
    const double *weight;
    bool exact;
    uint32_t *columns; // factor by factor, a stride apart
    uint32_t *starts;  // likewise: room for where a kernel is to add each row
    void *room;
} LevelRows;

static const uint32_t *columns_of(const LevelRows *levels, size_t factor)
{
    return levels->columns + factor * levels->rows->stride;
}

// Levels come in no order, so which column is the later cannot be left to a branch.
static inline DoubleDouble *cell_of(DoubleDouble *cells, uint32_t i, uint32_t j)
{
    uint32_t earlier = i < j ? i : j, later = i ^ j ^ earlier;
    return cells + triangle_start(later) + earlier;
}

// The cells where the levels of two factors meet, or a level meets itself.
static void add_crossings(Triangle *gram, const LevelRows *levels, size_t factor, size_t other)
{
    const Rows *rows = levels->rows;
    const uint32_t *column = columns_of(levels, factor), *other_column = columns_of(levels, other);
    const double *ones = rows_column(rows, BIAS_COLUMN), *weight = levels->weight;
    const double *value = rows_column(rows, levels->layout->factors[factor].partner);
    const double *other_value = rows_column(rows, levels->layout->factors[other].partner);
    DoubleDouble *cells = gram->cells;
    const size_t count = rows->count;
    bool has_slopes = value != ones || other_value != ones;
    if (has_slopes) {
        for (size_t row = 0; row < count; row++)
            dd_accumulate(cell_of(cells, column[row], other_column[row]),
                          dd_multiply(dd_product(weight[row], value[row]), dd(other_value[row])));
    } else if (levels->exact && weight != ones) {
        for (size_t row = 0; row < count; row++)
            dd_accumulate(cell_of(cells, column[row], other_column[row]), dd(weight[row]));
    } else { // counts are exact in one double
        for (size_t row = 0; row < count; row++)
            cell_of(cells, column[row], other_column[row])->hi += weight[row];
    }
}

// Adds the rows straight to the cells of the factors from `first` on.
static void scatter(Triangle *gram, const LevelRows *levels, size_t first)
{
    const RowLayout *layout = levels->layout;
    const Rows *rows = levels->rows;
    DoubleDouble *scale = levels->room;
    Matrix x = rows_matrix(rows, layout->dense);
    for (size_t f = first; f < layout->factor_count; f++) {
        const uint32_t *column = columns_of(levels, f);
        const double *values = rows_column(rows, layout->factors[f].partner);
        for (size_t row = 0; row < rows->count; row++) {
            levels->starts[row] = (uint32_t)triangle_start(column[row]);
            scale[row] = dd_product(levels->weight[row], values[row]);
        }
        kernels->scatter_rows(&x, levels->starts, scale, levels->exact, gram->cells,
                              (double *)(scale + rows->stride));
        add_crossings(gram, levels, f, f);
    }
}

// Sums the rows of each category's levels in a table of their own, and then adds that.
static void tabulate(Triangle *gram, const LevelRows *levels)
{
    const RowLayout *layout = levels->layout;
    const Rows *rows = levels->rows;
    size_t width = round_up(layout->dense, ROW_GROUP), step = levels->exact ? 2 * width : width;
    double *turned = levels->room, *table = turned + TURNED_ROWS * width;
    size_t table_rows = 0;
    for (size_t f = 0; f < layout->categories; f++) {
        const int32_t *codes = rows_codes(rows, layout->factors[f].category);
        uint32_t *starts = levels->starts + f * rows->stride;
        for (size_t row = 0; row < rows->count; row++)
            starts[row] = (uint32_t)((table_rows + (size_t)codes[row]) * step);
        table_rows += layout->factors[f].levels;
    }
    memset(table, 0, table_rows * step * sizeof *table);
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->tabulate_rows(&x, levels->weight, levels->starts, layout->categories, levels->exact,
                           table, turned);

    const double *sums = table;
    for (size_t f = 0; f < layout->categories; f++) {
        for (size_t level = 0; level < layout->factors[f].levels; level++, sums += step) {
            size_t column = layout->factors[f].column[level];
            DoubleDouble *cells = triangle_at(gram, column, BIAS_COLUMN);
            for (size_t j = 0; j < layout->dense; j++) {
                if (levels->exact)
                    dd_accumulate(&cells[j], (DoubleDouble){sums[j], sums[width + j]});
                else
                    cells[j].hi += sums[j];
            }
            cells[column] = cells[BIAS_COLUMN]; // a column of 0 and 1 is its own square
        }
    }
}

static size_t count_category_levels(const RowLayout *layout)
{
    size_t count = 0;
    for (size_t f = 0; f < layout->categories; f++)
        count += layout->factors[f].levels;
    return count;
}

void gram_add_levels(Triangle *gram, const RowLayout *layout, const Rows *rows,
                     const double *weight, bool exact, Buffer *scratch)
{
    if (!layout->factor_count)
        return;
    triangle_grow(gram, layout->columns);
    // Adding the table costs a level about what scattering costs two rows.
    size_t table_rows = count_category_levels(layout);
    bool table_pays = 4 * table_rows <= layout->categories * rows->count;
    size_t width = round_up(layout->dense, ROW_GROUP);
    size_t room = 2 * rows->stride + (TURNED_ROWS + (table_pays ? 2 * table_rows : 0)) * width;
    size_t entries = layout->factor_count * rows->stride;
    double *memory =
        scratch_aligned(scratch, room * sizeof(double) + 2 * entries * sizeof(uint32_t));
    uint32_t *columns = (uint32_t *)(memory + room);
    LevelRows levels = {layout, rows, weight, exact, columns, columns + entries, memory};

    for (size_t f = 0; f < layout->factor_count; f++) {
        const uint32_t *column_of_level = layout->factors[f].column;
        const int32_t *codes = rows_codes(rows, layout->factors[f].category);
        for (size_t row = 0; row < rows->count; row++)
            columns[f * rows->stride + row] = column_of_level[codes[row]];
        for (size_t other = 0; other < f; other++)
            add_crossings(gram, &levels, f, other);
    }
    if (table_pays)
        tabulate(gram, &levels);
    scatter(gram, &levels, table_pays ? layout->categories : 0);
}
