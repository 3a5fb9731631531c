#include "solve/squares.h"

void record_total_squares(const Problem *problem, Fit *fit)
{
    const Sums *sums = problem->sums;
    size_t y = problem->layout->dense - 1;
    fit->uncentred_squares = sums_product(sums, y, y).hi;
    fit->null_deviance = sums_deviation(sums, y) > 0 ? sums_centred(sums, y, y).hi : 0;
}

void record_residual_squares(const Problem *problem, double squares, Fit *fit)
{
    double n = sums_frequency(problem->sums);
    double log_precisions = sums_totals(problem->sums).constants.log_factor.hi;
    fit->deviance = squares;
    fit->df_residual = n - (double)fit->rank;
    fit->sigma = fit->df_residual > 0 ? sqrt(squares / fit->df_residual) : NAN;
    fit->log_likelihood = (log_precisions - n * (log(2 * M_PI * squares / n) + 1)) / 2;
}

bool squares_give_errors(const Problem *problem, const Fit *fit)
{
    return fit->kind == FIT_LEAST_SQUARES && fit->df_residual > 0 &&
           !problem->method.without_errors;
}
