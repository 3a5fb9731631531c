#include "fit/link.h"

#include "base/memory.h"

void link_predictors(const Problem *problem, const Rows *rows, const double *b,
                     const double *offset, bool exact, double *out)
{
    // Only differences between classes count, and what they share may be large enough to cost
    // digits.
    size_t width = problem->shape->columns, equations = equation_count(problem);
    double *differences = equations == problem->class_count ? NEW(double, width) : NULL;
    for (size_t e = 0; e < equations; e++) {
        for (size_t j = 0; differences && j < width; j++)
            differences[j] = b[e * width + j] - b[j];
        rows_combine(problem->shape, rows, differences ? differences : b + e * width, offset, exact,
                     out + e * rows->stride);
    }
    free(differences);
}

void link_classes(const Problem *problem, const Rows *rows, double *out)
{
    memset(out, 0, rows->stride * sizeof *out);
    for (size_t k = 1; k < problem->class_count; k++) {
        double code = (double)problem->classes[k];
        for (size_t row = 0; row < rows->count; row++)
            out[row] += (double)k * (rows->target[row] == code);
    }
}

void softmax(const double *eta, size_t equations, size_t classes, const Rows *rows, double *out,
             double *sums)
{
    size_t stride = rows->stride, fixed = (classes - equations) * stride;
    memset(out, 0, fixed * sizeof *out);
    memcpy(out + fixed, eta, equations * stride * sizeof *out);
    for (size_t row = 0; row < stride; row++) {
        double top = out[row];
        for (size_t k = 1; k < classes; k++)
            top = out[k * stride + row] > top ? out[k * stride + row] : top;
        for (size_t k = 0; k < classes; k++)
            out[k * stride + row] -= top;
        sums[row] = top;
    }
    kernels->exponentials(out, classes * stride);
    for (size_t row = 0; row < stride; row++) {
        double total = 0;
        for (size_t k = 0; k < classes; k++)
            total += out[k * stride + row];
        for (size_t k = 0; k < classes; k++)
            out[k * stride + row] /= total;
        sums[row] += log(total);
    }
}

static void link_many_classes(Link *link, const Problem *problem, const Rows *rows)
{
    size_t equations = equation_count(problem), classes = problem->class_count,
           stride = rows->stride;
    size_t first = classes - equations;
    double *own = link->spare, *others = own + stride, *probability = others + stride;
    link_classes(problem, rows, own);
    softmax(link->eta, equations, classes, rows, probability, others);
    for (size_t row = 0; row < rows->count; row++) {
        size_t k = (size_t)(int)own[row];
        link->loss += rows->weight[row] *
                      (others[row] - (k < first ? 0 : link->eta[(k - first) * stride + row]));
    }
    for (size_t e = 0; e < equations; e++) {
        // 1 - p is summed from the other classes, so that it keeps its digits when p is near 1.
        const double *p = probability + (first + e) * stride;
        memset(others, 0, stride * sizeof *others);
        for (size_t k = 0; k < classes; k++)
            for (size_t row = 0; k != first + e && row < stride; row++)
                others[row] += probability[k * stride + row];
        for (size_t row = 0; row < stride; row++)
            link->residual[e * stride + row] =
                rows->weight[row] * ((own[row] == (double)(first + e)) * others[row] -
                                     (own[row] != (double)(first + e)) * p[row]);
        for (size_t f = 0; f <= e; f++) {
            const double *q = f == e ? others : probability + (first + f) * stride;
            double *curvature = link->curvature + pair_number(e, f) * stride,
                   sign = f == e ? 1 : -1;
            for (size_t row = 0; row < stride; row++)
                curvature[row] = sign * rows->weight[row] * p[row] * q[row];
        }
    }
}

void link_rows(Link *link, const Problem *problem, const Rows *rows, const double *b, bool exact)
{
    size_t equations = equation_count(problem), stride = rows->stride;
    link->eta = scratch_aligned(&link->memory, (3 * equations + 3 + triangle_start(equations)) *
                                                   stride * sizeof(double));
    link->residual = link->eta + equations * stride;
    link->spare = link->residual + equations * stride;
    link->curvature = link->spare + (equations + 3) * stride;
    link->loss = 0;
    link_predictors(problem, rows, b, problem->shape->linear ? NULL : rows->offset, exact,
                    link->eta);
    if (problem->shape->linear) {
        memcpy(link->curvature, rows->weight, stride * sizeof(double));
        for (size_t row = 0; row < stride; row++)
            link->residual[row] = rows->weight[row] * (rows->target[row] - link->eta[row]);
    } else if (problem->class_count == 2) {
        link->loss = kernels->logistic(link->eta, rows->target, (double)problem->classes[1],
                                       rows->weight, stride, link->residual, link->curvature);
    } else {
        link_many_classes(link, problem, rows);
    }
}

void join_pairs(Triangle *whole, const Triangle *pairs, size_t equations, size_t width)
{
    triangle_grow(whole, equations * width);
    for (size_t i = 0; i < equations * width; i++)
        for (size_t j = 0; j <= i; j++)
            *triangle_at(whole, i, j) =
                *triangle_at(&pairs[pair_number(i / width, j / width)], i % width, j % width);
}
