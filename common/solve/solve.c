#include "solve/solve.h"

#include "fit/selection.h"
#include "fit/subproblem.h"
#include "solve/least_squares.h"
#include "solve/likelihood.h"

static bool solve_for_family(const Problem *problem, Fit *fit, Error *error)
{
    if (layout_sums_target(problem->layout))
        return least_squares_fit(problem, fit, error);
    return likelihood_fit(problem, fit, error);
}

bool solve(const Problem *problem, Fit *fit, Error *error)
{
    if (!problem->layout->is_wide)
        return solve_for_family(problem, fit, error);
    Subproblem gathered;
    bool ok = subproblem_in_one_chunk(&gathered, problem, error) &&
              solve_for_family(&gathered.problem, fit, error);
    subproblem_free(&gathered);
    return ok;
}

double solve_for_leverages(const Problem *problem, Fit *fit)
{
    if (problem->layout->is_wide)
        return 0;
    Cholesky factor = {0};
    selection_factor_cheaply(&factor, problem, problem->columns, problem->count);
    double degrees = sums_frequency(problem->sums) - (double)factor.rank;
    if (degrees > 0)
        root_of_inverse(&fit->bread, fit->width, &factor, 1);
    cholesky_free(&factor);
    return degrees;
}
