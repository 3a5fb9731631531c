#include "fit/link.h"

#include "base/memory.h"

void link_predictors(const Problem *problem, const Rows *rows, const double *b,
                     const double *offset, bool exact, double *out)
{
    const RowLayout *layout = problem->layout;
    size_t width = layout->columns;
    if (!has_equation_for_each_class(problem)) {
        for (size_t e = 0; e < problem->equations; e++)
            rows_combine(layout, rows, b + e * width, offset, exact, out + e * rows->stride);
        return;
    }
    // Only differences between classes count, and what they share may be large enough to cost
    // digits.
    double *differences = NEW(double, width);
    for (size_t e = 0; e < problem->equations; e++) {
        for (size_t j = 0; j < width; j++)
            differences[j] = b[e * width + j] - b[j];
        rows_combine(layout, rows, differences, offset, exact, out + e * rows->stride);
    }
    free(differences);
}

void link_classes(const Problem *problem, const Rows *rows, double *out)
{
    size_t code_count = 0;
    for (size_t place = 0; place < problem->class_count; place++)
        code_count = larger(code_count, problem->classes[place] + 1);
    double *place_of = NEW(double, code_count + 1); // the last is for any class that the fit lacks
    for (size_t place = 1; place < problem->class_count; place++)
        place_of[problem->classes[place]] = (double)place;
    for (size_t row = 0; row < rows->count; row++)
        out[row] = place_of[smaller((size_t)(int)rows->target[row], code_count)];
    for (size_t row = rows->count; row < rows->stride; row++)
        out[row] = 0;
    free(place_of);
}

void softmax(const double *eta, size_t equations, size_t classes, size_t stride, double *out,
             double *log_totals)
{
    size_t fixed = (classes - equations) * stride;
    memset(out, 0, fixed * sizeof *out);
    memcpy(out + fixed, eta, equations * stride * sizeof *out);
    kernels->softmax(out, classes, stride, log_totals);
}

void link_make_room(Link *link, const Problem *problem, const Rows *rows)
{
    size_t equations = problem->equations, stride = rows->stride;
    size_t spare_arrays = equations + 3;
    size_t cross_arrays = equations > 1 ? equations + 3 : 0; // with one for a reference class
    size_t arrays = 3 * equations + spare_arrays + cross_arrays;
    link->eta = scratch_aligned(&link->memory, arrays * stride * sizeof(double));
    link->residual = link->eta + equations * stride;
    link->spare = link->residual + equations * stride;
    link->curvature = link->spare + spare_arrays * stride;
    link->loss = 0;
    if (equations == 1)
        return;
    link->cross = link->curvature + equations * stride;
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

void link_rows(Link *link, const Problem *problem, const Rows *rows, const double *b, bool exact)
{
    const Family *family = problem->layout->family;
    link_make_room(link, problem, rows);

    // Least squares has taken its offset off the target.
    const double *offset = family->is_least_squares ? NULL : rows->offset;
    link_predictors(problem, rows, b, offset, exact, link->eta);
    family->derive(link, problem, rows);
}
