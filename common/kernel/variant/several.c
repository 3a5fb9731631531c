// Products of one matrix with several vectors, which share each value that is loaded.
#include "kernel/variant/lanes.h"

enum { TOGETHER = 5 }; // two sums for each, and the values, fill the registers

INLINE void combine_together(const Matrix *x, const double *const *b, size_t count,
                             double *const *out)
{
    const size_t stride = x->stride, columns = x->columns;
    for (size_t row = 0; row < x->rows; row += ROW_GROUP) {
        Lanes even[TOGETHER], odd[TOGETHER];
        UNROLLED for (size_t k = 0; k < count; k++)
        {
            even[k] = load(out[k] + row);
            odd[k] = load(out[k] + row + LANES);
        }
        for (size_t j = 0; j < columns; j++) {
            const double *values = x->values + j * stride + row;
            Lanes first = load(values), second = load(values + LANES);
            UNROLLED for (size_t k = 0; k < count; k++)
            {
                Lanes factor = all(b[k][j]);
                even[k] = fused(first, factor, even[k]);
                odd[k] = fused(second, factor, odd[k]);
            }
        }
        UNROLLED for (size_t k = 0; k < count; k++)
        {
            store(out[k] + row, even[k]);
            store(out[k] + row + LANES, odd[k]);
        }
    }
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

// Two columns at a time. An odd last one is done twice, and counted once.
INLINE void project_together(const Matrix *x, const double *const *r, size_t count,
                             DoubleDouble *const *out, const char *upcoming)
{
    const size_t rows = x->rows;
    for (size_t j = 0; j < x->columns; j += 2) {
        bool is_pair = j + 1 < x->columns;
        const double *left = x->values + j * x->stride, *right = is_pair ? left + x->stride : left;
        Lanes of_left[TOGETHER] = {0}, of_right[TOGETHER] = {0};
        for (size_t row = 0; row < rows; row += LANES) {
            __builtin_prefetch(upcoming + (j * x->stride + 2 * row) * sizeof(double), 0, 2);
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
