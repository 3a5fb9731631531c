// Least squares, from the sums alone. The normal equations square the condition number, but sums of
// 29 digits can afford that.
#include "solve/least_squares.h"

#include "base/memory.h"
#include "solve/descent.h"
#include "solve/hessian.h"

static size_t target_column(const Problem *problem)
{
    return problem->layout->dense - 1;
}

static bool mean_squared_error(const Objective *objective, const double *b, double *loss,
                               double *gradient, Error *error)
{
    (void)error;
    const Problem *problem = objective->problem;
    size_t width = problem->layout->columns;
    double weight = sums_weight(problem->sums);
    DoubleDouble *exact = NEW(DoubleDouble, 2 * width), *product = exact + width;
    for (size_t j = 0; j < width; j++)
        exact[j] = dd(b[j]);
    *loss = sums_residual_squares(problem->sums, problem->layout, exact, product) / weight;
    for (size_t j = 0; j < width; j++)
        gradient[j] = 2 * product[j].hi / weight;
    free(exact);
    return true;
}

// Sets the estimates and the residual sum of squares, and leaves its gradient in `product`.
static void take_estimates(const Problem *problem, DoubleDouble *b, DoubleDouble *product, Fit *fit)
{
    for (size_t j = 0; j < fit->width; j++)
        fit->estimate[j] = b[j].hi + 0.0; // -0 becomes 0
    fit->deviance = sums_residual_squares(problem->sums, problem->layout, b, product);
}

static bool solve_by_descent(const Hessian *hessian, Fit *fit, Error *error)
{
    const Problem *problem = hessian->problem;
    Objective objective = {.at = mean_squared_error, .problem = problem};
    if (!descend_gradient(&objective, &hessian->selection, fit, error))
        return false;
    DoubleDouble *b = NEW(DoubleDouble, 2 * fit->width), *product = b + fit->width;
    for (size_t j = 0; j < fit->width; j++)
        b[j] = dd(fit->estimate[j]);
    take_estimates(problem, b, product, fit);
    // A target with a vast mean cannot be fitted more closely than its own rounding.
    double loss_scale = fit->null_deviance + 1e-15 * fit->uncentred_squares;
    fit->converged = descent_has_converged(hessian->factor, product, loss_scale);
    free(b);
    return true;
}

static bool solve_major_axis(const Problem *problem, Fit *fit, Error *error)
{
    const Sums *sums = problem->sums;
    size_t x = BIAS_COLUMN + 1, y = target_column(problem);
    double covariance = sums_centred(sums, x, y).hi;
    double rounding = RANK_TOLERANCE * sqrt(sums_centred(sums, x, x).hi) * sqrt(fit->null_deviance);
    fit->kind = FIT_MAJOR_AXIS;
    if (fit->rank < 2 || sums_deviation(sums, y) == 0 || fabs(covariance) <= rounding)
        return fail(error, "the reduced major axis has no direction, since the two columns are "
                           "uncorrelated or constant");
    double slope = copysign(sums_deviation(sums, y) / sums_deviation(sums, x), covariance);
    DoubleDouble *b = NEW(DoubleDouble, 2 * fit->width);
    b[x] = dd(slope);
    b[BIAS_COLUMN] = dd_subtract(dd(sums_mean(sums, y)), dd_product(slope, sums_mean(sums, x)));
    take_estimates(problem, b, b + fit->width, fit);
    free(b);
    return true;
}

static bool solve_normal_equations(Hessian *hessian, Fit *fit, Error *error)
{
    const Problem *problem = hessian->problem;
    bool penalised = is_penalised(&problem->method);
    Penalty penalty = {0};
    if (penalised)
        penalty_of_problem(&penalty, problem);
    fit->kind = penalised ? penalised_kind(&problem->method) : FIT_LEAST_SQUARES;
    double *b = NEW(double, fit->width);
    bool ok = hessian->methods->least_squares(hessian, penalised ? &penalty : NULL, b,
                                              &fit->deviance, error);
    hessian->methods->set_estimates(hessian, b, fit);
    free(b);
    penalty_free(&penalty);
    return ok;
}

static bool find_estimates(Hessian *hessian, Fit *fit, Error *error)
{
    const Problem *problem = hessian->problem;
    const Sums *sums = problem->sums;
    size_t y = target_column(problem);
    fit->uncentred_squares = sums_product(sums, y, y).hi;
    fit->null_deviance = sums_deviation(sums, y) > 0 ? sums_centred(sums, y, y).hi : 0;
    if (problem->method.descent)
        return solve_by_descent(hessian, fit, error);
    if (problem->method.rma)
        return solve_major_axis(problem, fit, error);
    return solve_normal_equations(hessian, fit, error);
}

static void record_variance(const Problem *problem, Fit *fit)
{
    double n = sums_frequency(problem->sums);
    double log_precisions = sums_totals(problem->sums).constants.log_factor.hi;
    fit->sigma = fit->df_residual > 0 ? sqrt(fit->deviance / fit->df_residual) : NAN;
    fit->log_likelihood = (log_precisions - n * (log(2 * M_PI * fit->deviance / n) + 1)) / 2;
}

bool least_squares_fit(const Problem *problem, Fit *fit, Error *error)
{
    Hessian hessian;
    bool ok = hessian_open(&hessian, problem, fit, error) && find_estimates(&hessian, fit, error);
    if (ok)
        record_variance(problem, fit);
    if (ok && fit->kind == FIT_LEAST_SQUARES && fit->df_residual > 0 && errors_choose(problem, fit))
        ok = hessian.methods->find_errors(&hessian, fit, error);
    hessian_close(&hessian);
    return ok;
}
