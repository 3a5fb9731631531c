// Products of one matrix with several vectors, which share each value that is loaded.
#include "base/memory.h"
#include "kernel/variant/lanes.h"

enum { TOGETHER = 5 }; // two sums for each, and the values, fill the registers

// Two vectors of rows at a time; with eight lanes, a last group may be left over.
INLINE void combine_rows(const Matrix *x, size_t row, size_t vectors, const double *const *b,
                         size_t count, double *const *out)
{
    const size_t stride = x->stride, columns = x->columns;
    Lanes sums[TOGETHER][2], values[2];
    UNROLLED for (size_t k = 0; k < count; k++)
    {
        UNROLLED for (size_t v = 0; v < vectors; v++) sums[k][v] = load(out[k] + row + v * LANES);
    }
    for (size_t j = 0; j < columns; j++) {
        UNROLLED for (size_t v = 0; v < vectors; v++) values[v] =
            load(x->values + j * stride + row + v * LANES);
        UNROLLED for (size_t k = 0; k < count; k++)
        {
            Lanes factor = all(b[k][j]);
            UNROLLED for (size_t v = 0; v < vectors; v++) sums[k][v] =
                fused(values[v], factor, sums[k][v]);
        }
    }
    UNROLLED for (size_t k = 0; k < count; k++)
    {
        UNROLLED for (size_t v = 0; v < vectors; v++) store(out[k] + row + v * LANES, sums[k][v]);
    }
}

INLINE void combine_together(const Matrix *x, const double *const *b, size_t count,
                             double *const *out)
{
    const size_t rows = round_up(x->rows, ROW_GROUP), step = (size_t)2 * LANES;
    size_t row = 0;
    for (; row + step <= rows; row += step)
        combine_rows(x, row, 2, b, count, out);
    if (row < rows)
        combine_rows(x, row, 1, b, count, out);
}

void VARIANT(combine_several)(const Matrix *x, const double *const *b, size_t count,
                              double *const *out)
{
    for (size_t k = 0; k < count; k += TOGETHER) {
        switch (count - k) {
        case 1: combine_together(x, b + k, 1, out + k); break;
        case 2: combine_together(x, b + k, 2, out + k); break;
        case 3: combine_together(x, b + k, 3, out + k); break;
        case 4: combine_together(x, b + k, 4, out + k); break;
        default: combine_together(x, b + k, TOGETHER, out + k);
        }
    }
}

// Two columns at a time. An odd last one is done twice, and counted once. Only logistic fits use
// these sums, so they need not round alike in every variant.
INLINE void project_together(const Matrix *x, const double *const *r, size_t count,
                             DoubleDouble *const *out, const char *upcoming)
{
    const size_t rows = x->rows;
    for (size_t j = 0; j < x->columns; j += 2) {
        bool is_pair = j + 1 < x->columns;
        const double *left = x->values + j * x->stride, *right = is_pair ? left + x->stride : left;
        Lanes of_left[TOGETHER] = {0}, of_right[TOGETHER] = {0};
        for (size_t row = 0; row < rows; row += LANES) {
            UNROLLED for (size_t place = 0; place < (size_t)2 * LANES; place += ROW_GROUP)
                __builtin_prefetch(upcoming + (j * x->stride + 2 * row + place) * sizeof(double), 0,
                                   2);
            Lanes first = load(left + row), second = load(right + row);
            UNROLLED for (size_t k = 0; k < count; k++)
            {
                Lanes residual = load(r[k] + row);
                of_left[k] = fused(first, residual, of_left[k]);
                of_right[k] = fused(second, residual, of_right[k]);
            }
        }
        UNROLLED for (size_t k = 0; k < count; k++)
        {
            out[k][j].hi += total(of_left[k]);
            if (is_pair)
                out[k][j + 1].hi += total(of_right[k]);
        }
    }
}

void VARIANT(project_several)(const Matrix *x, const double *const *r, size_t count,
                              DoubleDouble *const *out, const void *upcoming)
{
    for (size_t k = 0; k < count; k += TOGETHER) {
        switch (count - k) {
        case 1: project_together(x, r + k, 1, out + k, upcoming); break;
        case 2: project_together(x, r + k, 2, out + k, upcoming); break;
        case 3: project_together(x, r + k, 3, out + k, upcoming); break;
        case 4: project_together(x, r + k, 4, out + k, upcoming); break;
        default: project_together(x, r + k, TOGETHER, out + k, upcoming);
        }
    }
}
