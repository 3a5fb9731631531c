#include "solve/drift.h"

#include "base/memory.h"
#include "sums/root.h"

// In log-likelihood, and in log-odds for a deviation of a column: far below any standard error.
static const double negligible = 1e-8;

// Of a coefficient's variance, over what its column would give alone with a curvature of 1. One
// that only drifting rows hold has the reciprocal of `negligible`, or more.
static const double largest_inflation = 1e7;

static bool has_negligible_gain(const Problem *problem, const NextStep *step)
{
    double gain = 0;
    for (size_t j = 0; j < problem->layout->columns; j++)
        gain += step->direction[j] * step->gradient[j].hi;
    return fabs(gain) < negligible * sums_unit_weight(problem->sums);
}

bool wanted_have_settled(const Problem *problem, const NextStep *step)
{
    if (!has_negligible_gain(problem, step))
        return false;
    const Cholesky *factor = step->factor;
    CovarianceRoot root = {0};
    root_of_inverse(&root, step->columns ? factor->count : problem->layout->columns, factor,
                    sqrt(sums_weight(problem->sums)));
    size_t *lost = NULL, count = 0;
    bool settled = true;
    for (size_t i = 0; i < factor->count; i++) {
        size_t row = factor->index[i], column = step->columns ? step->columns[row] : row;
        if (!problem->wanted[column])
            continue;
        double deviation = sums_deviation(problem->sums, column);
        if (pow(root_standard_error(&root, row) * deviation, 2) > largest_inflation)
            APPEND(lost, count, column);
        else if (fabs(step->direction[column]) * deviation > negligible)
            settled = false;
    }
    if (settled)
        for (size_t i = 0; i < count; i++)
            problem->wanted[lost[i]] = false;
    free(lost);
    root_free(&root);
    return settled;
}
