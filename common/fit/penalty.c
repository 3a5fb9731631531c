#include "fit/penalty.h"

#include "base/memory.h"
#include "fit/lasso.h"

// A number has its deviation, a level 1, a level's slope that of its number, and the bias 0.
// The caller frees them.
static double *column_scales(const Problem *problem)
{
    const RowLayout *layout = problem->layout;
    double *scales = NEW(double, layout->columns);
    size_t predictors = layout->dense - layout_sums_target(layout);
    for (size_t j = BIAS_COLUMN + 1; j < predictors; j++)
        scales[j] = sums_deviation(problem->sums, j);
    for (size_t f = 0; f < layout->factor_count; f++) {
        const Factor *factor = &layout->factors[f];
        double scale = factor->partner == BIAS_COLUMN ? 1 : scales[factor->partner];
        for (size_t level = 0; level < factor->levels; level++)
            scales[factor->column[level]] = scale;
    }
    return scales;
}

void penalty_make(Penalty *penalty, const Problem *problem, double l1, double l2)
{
    size_t size = coefficient_count(problem);
    double *scales = column_scales(problem);
    *penalty =
        (Penalty){.l1 = NEW(double, size), .l2 = NEW(double, size), .size = size, .sparse = l1 > 0};
    for (size_t i = 0; i < size; i++) {
        double scale = scales[i % problem->layout->columns];
        penalty->l1[i] = l1 * scale;
        penalty->l2[i] = l2 * scale * scale;
    }
    free(scales);
}

void penalty_of_problem(Penalty *penalty, const Problem *problem)
{
    double weight = sums_weight(problem->sums);
    penalty_make(penalty, problem, problem->method.l1 * weight, problem->method.l2 * weight);
}

void penalty_free(Penalty *penalty)
{
    free(penalty->l1);
    free(penalty->l2);
}

double penalty_at(const Penalty *penalty, const double *b)
{
    double total = 0;
    for (size_t i = 0; i < penalty->size; i++)
        total += penalty->l1[i] * fabs(b[i]) + penalty->l2[i] * b[i] * b[i] / 2;
    return total;
}

bool penalty_minimise(const Penalty *penalty, const Triangle *a, const DoubleDouble *target,
                      const Selection *selection, DoubleDouble *b)
{
    if (penalty->sparse)
        return lasso_minimise(penalty, a, target, selection, b);
    Cholesky factor = {0};
    cholesky_factor_roughly(&factor, a, penalty->l2, selection->index, selection->count);
    cholesky_solve_exactly(&factor, a, penalty->l2, target, b);
    bool is_determined = factor.rank == selection->count;
    cholesky_free(&factor);
    return is_determined;
}

bool fail_to_settle_collinear(Error *error)
{
    return fail_because(error, REASON_PENALTY_TOO_SMALL,
                        "the penalty is too small to settle the collinear columns");
}
