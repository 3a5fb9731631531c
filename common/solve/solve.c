#include "solve/solve.h"

#include "fit/selection.h"
#include "solve/least_squares.h"
#include "solve/likelihood.h"

bool solve(const Problem *problem, Fit *fit, Error *error)
{
    if (layout_sums_target(problem->layout))
        return least_squares_fit(problem, fit, error);
    return likelihood_fit(problem, fit, error);
}

double solve_for_leverages(const Problem *problem, Fit *fit)
{
    Cholesky factor = {0};
    selection_factor_cheaply(&factor, problem, problem->columns, problem->count);
    double degrees = sums_frequency(problem->sums) - (double)factor.rank;
    if (degrees > 0)
        root_of_inverse(&fit->bread, fit->width, &factor, 1);
    cholesky_free(&factor);
    return degrees;
}
