// Row by row within the envelope (George and Liu, "Computer solution of large sparse positive
// definite systems", 1981). The inverse is formed alongside, since the test of rank needs it.
#include "sums/cholesky.h"

#include <string.h>

#include "base/memory.h"
#include "kernel/kernel.h"
#include "sums/rounded_factor.h"

static DoubleDouble reciprocal_pivot(const Cholesky *factor, size_t place)
{
    return skyline_at(factor->inverse, place, place);
}

// Fills row i of L but for its diagonal, and returns the square of that.
static DoubleDouble eliminate(Cholesky *factor, const Triangle *a, size_t i, DoubleDouble diagonal)
{
    const size_t *index = factor->index;
    size_t first = 0;
    while (first < i && triangle_at(a, index[i], index[first])->hi == 0)
        first++;
    DoubleDouble *cells = NEW(DoubleDouble, i - first + 1);
    factor->lower[i] = (SkylineRow){first, cells};
    for (size_t j = first; j < i; j++) {
        const SkylineRow *above = &factor->lower[j];
        size_t from = larger(first, above->first);
        DoubleDouble rest = *triangle_at(a, index[i], index[j]);
        if (from < j)
            rest =
                dd_subtract(rest, kernels->dd_dot(cells + (from - first),
                                                  above->cells + (from - above->first), j - from));
        cells[j - first] = dd_multiply(rest, reciprocal_pivot(factor, j));
    }
    return dd_subtract(diagonal, kernels->dd_dot(cells, cells, i - first));
}

// Sets row i of the inverse to (-b, 1), and returns |x_i| + sum |b_k| |x_k|.
static double regress(Cholesky *factor, size_t i, const double *norms)
{
    const SkylineRow *row = &factor->lower[i];
    size_t first = i;
    for (size_t j = row->first; j < i; j++)
        first = smaller(first, factor->inverse[j].first);
    DoubleDouble *cells = NEW(DoubleDouble, i - first + 1);
    factor->inverse[i] = (SkylineRow){first, cells};
    for (size_t j = row->first; j < i; j++) {
        const SkylineRow *above = &factor->inverse[j];
        kernels->dd_axpy(dd_negated(row->cells[j - row->first]), above->cells,
                         cells + (above->first - first), j - above->first + 1);
    }
    cells[i - first] = dd(1);
    double scale = 0;
    for (size_t j = first; j <= i; j++)
        scale += fabs(cells[j - first].hi) * norms[j];
    return scale;
}

static void factor_rows(Cholesky *factor, const Triangle *a, const double *ridge,
                        const double *given_norms, const size_t *index, size_t count,
                        double rounded_condition)
{
    cholesky_free(factor);
    factor->count = count;
    factor->index = COPY_OF(index, count);
    factor->kept = NEW(bool, count);
    factor->lower = NEW(SkylineRow, count);
    factor->inverse = NEW(SkylineRow, count);
    factor->is_rounded = !given_norms && rounded_factor(factor, a, ridge, rounded_condition);
    if (factor->is_rounded) {
        factor->rank = count;
        return;
    }
    factor->condition = factor->log_determinant = 0;
    double *norms = NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        DoubleDouble diagonal =
            dd_add(*triangle_at(a, index[i], index[i]), dd(ridge ? ridge[index[i]] : 0));
        norms[i] = given_norms ? given_norms[index[i]] : sqrt(diagonal.hi);
        DoubleDouble square = eliminate(factor, a, i, diagonal), reciprocal = dd(0);
        double scale = regress(factor, i, norms);
        factor->kept[i] = sqrt(square.hi) > RANK_TOLERANCE * scale;
        if (factor->kept[i]) {
            DoubleDouble pivot = factor->lower[i].cells[i - factor->lower[i].first] =
                dd_sqrt(square);
            reciprocal = dd_divide(dd(1), pivot);
            factor->rank++;
            factor->condition = fmax(factor->condition, pow(scale / pivot.hi, 2));
            factor->log_determinant += log(square.hi);
        }
        SkylineRow *row = &factor->inverse[i];
        for (size_t j = 0; j <= i - row->first; j++)
            row->cells[j] = dd_multiply(row->cells[j], reciprocal);
    }
    free(norms);
}

void cholesky_factor(Cholesky *factor, const Triangle *a, const double *ridge, const size_t *index,
                     size_t count)
{
    // Standard errors then keep 13 digits, since the condition's bound is a loose one.
    factor_rows(factor, a, ridge, NULL, index, count, 1e4);
}

void cholesky_factor_roughly(Cholesky *factor, const Triangle *a, const double *ridge,
                             const size_t *index, size_t count)
{
    factor_rows(factor, a, ridge, NULL, index, count, 1e8);
}

void cholesky_factor_reduced(Cholesky *factor, const Triangle *a, const double *norms,
                             const size_t *index, size_t count)
{
    factor_rows(factor, a, NULL, norms, index, count, 0);
}

void cholesky_free(Cholesky *factor)
{
    for (size_t i = 0; i < factor->count; i++) {
        free(factor->lower[i].cells);
        free(factor->inverse[i].cells);
    }
    free(factor->index);
    free(factor->kept);
    free(factor->lower);
    free(factor->inverse);
    memset(factor, 0, sizeof *factor);
}

void cholesky_forward(const Cholesky *factor, const DoubleDouble *b, DoubleDouble *out)
{
    for (size_t i = 0; i < factor->count; i++) {
        const SkylineRow *row = &factor->lower[i];
        DoubleDouble rest = dd_subtract(
            b[factor->index[i]], kernels->dd_dot(row->cells, out + row->first, i - row->first));
        out[i] = dd_multiply(rest, reciprocal_pivot(factor, i));
    }
}

void cholesky_solve(const Cholesky *factor, const DoubleDouble *b, DoubleDouble *x)
{
    DoubleDouble *z = NEW(DoubleDouble, factor->count);
    cholesky_forward(factor, b, z);
    for (size_t i = factor->count; i--;) {
        const SkylineRow *row = &factor->lower[i];
        DoubleDouble value = x[factor->index[i]] = dd_multiply(z[i], reciprocal_pivot(factor, i));
        kernels->dd_axpy(dd_negated(value), row->cells, z + row->first, i - row->first);
    }
    free(z);
}

void cholesky_solve_exactly(const Cholesky *factor, const Triangle *a, const double *ridge,
                            const DoubleDouble *b, DoubleDouble *x)
{
    cholesky_solve(factor, b, x);
    if (!factor->is_rounded)
        return;
    DoubleDouble *solution = NEW(DoubleDouble, 2 * a->size), *residual = solution + a->size;
    for (size_t i = 0; i < factor->count; i++)
        solution[factor->index[i]] = x[factor->index[i]];
    triangle_multiply(a, solution, residual);
    for (size_t i = 0; i < factor->count; i++) {
        size_t own = factor->index[i];
        dd_accumulate(&residual[own], dd_multiply(dd(ridge ? ridge[own] : 0), x[own]));
        residual[own] = dd_subtract(b[own], residual[own]);
    }
    cholesky_solve(factor, residual, residual);
    for (size_t i = 0; i < factor->count; i++)
        dd_accumulate(&x[factor->index[i]], residual[factor->index[i]]);
    free(solution);
}
