#include "family/link.h"

#include "base/memory.h"
#include "base/spool.h"

void link_predictors(Equations equations, const Rows *rows, const double *b, const double *offset,
                     bool exact, double *out)
{
    const RowLayout *layout = equations.layout;
    size_t width = layout->columns;
    if (equations.count != equations.class_count) {
        for (size_t e = 0; e < equations.count; e++)
            rows_combine_nonzero(layout, rows, b + e * width, offset, exact,
                                 out + e * rows->stride);
        return;
    }
    // Only differences between classes count, and what they share may be large enough to cost
    // digits.
    double *differences = NEW(double, width);
    for (size_t e = 0; e < equations.count; e++) {
        for (size_t j = 0; j < width; j++)
            differences[j] = b[e * width + j] - b[j];
        rows_combine_nonzero(layout, rows, differences, offset, exact, out + e * rows->stride);
    }
    free(differences);
}

void softmax(const double *eta, size_t equations, size_t classes, size_t stride, double *out,
             double *log_totals)
{
    size_t fixed = (classes - equations) * stride;
    memset(out, 0, fixed * sizeof *out);
    memcpy(out + fixed, eta, equations * stride * sizeof *out);
    kernels->softmax(out, classes, stride, log_totals);
}

void link_make_room(Link *link, Equations equations, const Rows *rows)
{
    enum { SPARE_ARRAYS = 3 };
    size_t count = equations.count, stride = rows->stride;
    size_t cross_arrays = count > 1 ? count + 3 : 0; // with one for a reference class
    size_t arrays = 3 * count + SPARE_ARRAYS + cross_arrays;
    link->equations = equations;
    link->eta = scratch_aligned(&link->memory, arrays * stride * sizeof(double));
    link->residual = link->eta + count * stride;
    link->spare = link->residual + count * stride;
    link->curvature = link->spare + SPARE_ARRAYS * stride;
    link->loss = 0;
    if (count == 1)
        return;
    link->cross = link->curvature + count * stride;
    link->cross_scale = link->cross + stride;
    link->cross_factor = link->cross_scale + 2 * stride;
}

const double *link_curvatures(Link *link, const Rows *rows, size_t e, size_t f)
{
    if (e == f)
        return link->curvature + e * rows->stride;
    const double *first = link->cross_factor + e * rows->stride;
    const double *second = link->cross_factor + f * rows->stride;
    kernels->triple_products(link->cross_scale, first, second, rows->stride, link->cross);
    return link->cross;
}

void link_rows(Link *link, Equations equations, const Rows *rows, const double *b, bool exact)
{
    link_make_room(link, equations, rows);
    link_predictors(equations, rows, b, rows_fitted_offset(equations.layout, rows), exact,
                    link->eta);
    equations.layout->family->derive(link, rows);
}
