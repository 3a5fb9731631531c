#include "fit/gram.h"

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

// The cells where the levels of two factors meet, or a level meets itself.
static void add_crossings(Triangle *gram, const Rows *rows, const DoubleDouble *scale,
                          const uint32_t *column, const uint32_t *other_column,
                          const double *other_value, bool exact)
{
    for (size_t row = 0; row < rows->count; row++) {
        DoubleDouble *cell = triangle_at(gram, column[row], other_column[row]);
        if (!exact)
            cell->hi += scale[row].hi * other_value[row];
        else
            dd_accumulate(cell, other_value[row] == 1
                                    ? scale[row]
                                    : dd_multiply(scale[row], dd(other_value[row])));
    }
}

void gram_add_levels(Triangle *gram, const RowLayout *layout, const Rows *rows,
                     const double *weight, bool exact, Buffer *scratch)
{
    if (!layout->factor_count)
        return;
    triangle_grow(gram, layout->columns);
    size_t entries = layout->factor_count * rows->stride,
           turned = (layout->dense + ROW_GROUP - 1) * ROW_GROUP;
    DoubleDouble *scale = scratch_aligned(scratch, (entries + turned) * sizeof(DoubleDouble) +
                                                       2 * entries * sizeof(uint32_t));
    uint32_t *column = (uint32_t *)(scale + entries + turned), *start = column + entries;
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        const double *values = rows_column(rows, factor->partner);
        size_t at = f * rows->stride;
        for (size_t row = 0; row < rows->count; row++) {
            column[at + row] = factor->column[codes[row]];
            start[at + row] = (uint32_t)triangle_start(column[at + row]);
            scale[at + row] = factor->partner == BIAS_COLUMN ? dd(weight[row])
                                                             : dd_product(weight[row], values[row]);
        }
        for (size_t other = 0; other <= f; other++)
            add_crossings(gram, rows, scale + at, column + at, column + other * rows->stride,
                          rows_column(rows, layout->factors[other].partner), exact);
    }
    Matrix x = rows_matrix(rows, layout->dense);
    kernels->scatter_rows(&x, start, scale, layout->factor_count, exact, gram->cells,
                          (double *)(scale + entries));
}
