// The first column, which is the bias unless there are levels, is eliminated in double-double. That
// centres the others, so that their offsets do not count in the condition.
#include "sums/rounded_factor.h"

#include <string.h>

#include "base/memory.h"
#include "sums/square.h"

// A leading diagonal block costs the exact factor nothing.
static bool is_worth_rounding(const Cholesky *factor, const Triangle *a)
{
    enum { FEWEST_DENSE = 100, MOST_SPARSE_TO_A_DENSE = 4 };
    size_t sparse = 1;
    for (bool is_diagonal = true; is_diagonal && sparse < factor->count; sparse += is_diagonal)
        for (size_t j = 0; is_diagonal && j < sparse; j++)
            is_diagonal = triangle_at(a, factor->index[sparse], factor->index[j])->hi == 0;
    size_t dense = factor->count - sparse;
    return dense >= FEWEST_DENSE && sparse <= MOST_SPARSE_TO_A_DENSE * dense;
}

// Row i of each square belongs to place i + 1.
typedef struct {
    Cholesky *factor;
    DoubleDouble *first_column; // of L
    double *norms, *centred_norms;
    Square lower, inverse;
} Rounding;

static bool centre(Rounding *rounding, const Triangle *a, const double *ridge)
{
    const size_t *index = rounding->factor->index;
    DoubleDouble *first = rounding->first_column, *row = NEW(DoubleDouble, rounding->factor->count);
    for (size_t i = 0; i < rounding->factor->count; i++) {
        for (size_t j = 0; j <= i; j++)
            row[j] = *triangle_at(a, index[i], index[j]);
        dd_accumulate(&row[i], dd(ridge ? ridge[index[i]] : 0));
        rounding->norms[i] = sqrt(row[i].hi);
        first[i] = i ? dd_divide(row[0], first[0]) : dd_sqrt(row[0]);
        kernels->dd_axpy(dd_negated(first[i]), first + 1, row + 1, i);
        rounding->centred_norms[i] = i ? sqrt(row[i].hi) : 0;
        for (size_t j = 1; j <= i; j++)
            square_row(&rounding->lower, i - 1)[j - 1] = row[j].hi;
    }
    free(row);
    return first[0].hi > 0;
}

// Takes over `cells`, which has an entry for each place up to i.
static SkylineRow without_leading_zeros(DoubleDouble *cells, size_t i)
{
    size_t first = 0;
    while (first < i && cells[first].hi == 0)
        first++;
    memmove(cells, cells + first, (i + 1 - first) * sizeof *cells);
    return (SkylineRow){first, cells};
}

// Returns the condition of the centred matrix, as far as this row tells it.
static double fill_row(const Rounding *rounding, size_t i)
{
    Cholesky *factor = rounding->factor;
    const DoubleDouble *first = rounding->first_column;
    DoubleDouble *lower = NEW(DoubleDouble, i + 1), *inverse = NEW(DoubleDouble, i + 1);
    for (size_t j = 1; j <= i; j++) {
        lower[j] = dd(square_row(&rounding->lower, i - 1)[j - 1]);
        inverse[j] = dd(square_row(&rounding->inverse, j - 1)[i - 1]);
    }
    lower[0] = first[i];
    inverse[0] =
        dd_divide(i ? dd_negated(kernels->dd_dot(inverse + 1, first + 1, i)) : dd(1), first[0]);

    double scale = 0, centred_scale = 0;
    for (size_t j = 0; j <= i; j++) {
        scale += fabs(inverse[j].hi) * rounding->norms[j];
        centred_scale += fabs(inverse[j].hi) * rounding->centred_norms[j];
    }
    factor->kept[i] = true;
    factor->condition = fmax(factor->condition, scale * scale);
    factor->log_determinant += 2 * log(lower[i].hi);
    factor->lower[i] = without_leading_zeros(lower, i);
    factor->inverse[i] = without_leading_zeros(inverse, i);
    return RANK_TOLERANCE * scale < 1 ? centred_scale * centred_scale : INFINITY;
}

bool rounded_factor(Cholesky *factor, const Triangle *a, const double *ridge,
                    double allowed_condition)
{
    size_t count = factor->count, filled = 0;
    if (!count || !is_worth_rounding(factor, a))
        return false;
    Rounding rounding = {factor, NEW(DoubleDouble, count), NEW(double, count), NEW(double, count)};
    square_clear(&rounding.lower, count - 1);
    bool ok = centre(&rounding, a, ridge) && square_factor(&rounding.lower);
    if (ok)
        square_invert(&rounding.lower, &rounding.inverse);
    while (ok && filled < count)
        ok = fill_row(&rounding, filled++) <= allowed_condition;
    for (size_t i = 0; !ok && i < filled; i++) {
        free(factor->lower[i].cells);
        free(factor->inverse[i].cells);
    }
    free(rounding.first_column);
    free(rounding.norms);
    free(rounding.centred_norms);
    square_free(&rounding.lower);
    square_free(&rounding.inverse);
    return ok;
}
