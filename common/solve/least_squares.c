// Least squares, from the sums alone. The normal equations square the condition number, but sums of
// 29 digits can afford that.
#include "base/memory.h"
#include "family/link.h"
#include "fit/penalty.h"
#include "infer/robust.h"
#include "infer/wald.h"
#include "solve/descent.h"
#include "solve/likelihood.h"
#include "solve/squares.h"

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

static bool solve_by_descent(const Problem *problem, const Selection *selection, DoubleDouble *b,
                             Fit *fit, Error *error)
{
    Objective objective = {.at = mean_squared_error, .problem = problem};
    if (!descend_gradient(&objective, selection, fit, error))
        return false;
    size_t width = problem->layout->columns;
    for (size_t j = 0; j < width; j++)
        b[j] = dd(fit->estimate[j]);

    DoubleDouble *product = NEW(DoubleDouble, width);
    sums_residual_squares(problem->sums, problem->layout, b, product);
    // A target with a vast mean cannot be fitted more closely than its own rounding.
    double loss_scale = fit->null_deviance + 1e-15 * fit->uncentred_squares;
    fit->converged = descent_has_converged(&selection->gram, product, loss_scale);
    free(product);
    return true;
}

static bool solve_major_axis(const Problem *problem, const Selection *selection, DoubleDouble *b,
                             Fit *fit, Error *error)
{
    const Sums *sums = problem->sums;
    size_t x = BIAS_COLUMN + 1, y = target_column(problem);
    double covariance = sums_centred(sums, x, y).hi;
    double rounding = RANK_TOLERANCE * sqrt(sums_centred(sums, x, x).hi) * sqrt(fit->null_deviance);
    fit->kind = FIT_MAJOR_AXIS;
    if (selection->count < 2 || sums_deviation(sums, y) == 0 || fabs(covariance) <= rounding)
        return fail(error, "the reduced major axis has no direction, since the two columns are "
                           "uncorrelated or constant");
    double slope = copysign(sums_deviation(sums, y) / sums_deviation(sums, x), covariance);
    b[x] = dd(slope);
    b[BIAS_COLUMN] = dd_subtract(dd(sums_mean(sums, y)), dd_product(slope, sums_mean(sums, x)));
    return true;
}

static bool solve_normal_equations(const Problem *problem, const Selection *selection,
                                   DoubleDouble *b, Fit *fit, Error *error)
{
    const Method *method = &problem->method;
    DoubleDouble *moments = NEW(DoubleDouble, problem->layout->columns);
    for (size_t j = 0; j < problem->layout->columns; j++)
        moments[j] = sums_product(problem->sums, j, target_column(problem));
    if (is_penalised(method)) {
        Penalty penalty;
        penalty_of_problem(&penalty, problem);
        fit->kind = penalised_kind(method);
        fit->converged =
            penalty_minimise(&penalty, sums_gram(problem->sums), moments, selection, b);
        penalty_free(&penalty);
    } else {
        fit->kind = FIT_LEAST_SQUARES;
        cholesky_solve(&selection->gram, moments, b);
    }
    free(moments);
    return fit->converged || fail_to_settle_collinear(error);
}

static bool solve(const Problem *problem, const Selection *selection, DoubleDouble *b, Fit *fit,
                  Error *error)
{
    if (problem->method.descent)
        return solve_by_descent(problem, selection, b, fit, error);
    if (problem->method.rma)
        return solve_major_axis(problem, selection, b, fit, error);
    return solve_normal_equations(problem, selection, b, fit, error);
}

static void record_solution(const Problem *problem, DoubleDouble *b, Fit *fit)
{
    size_t width = problem->layout->columns;
    double *rounded = NEW(double, width);
    for (size_t j = 0; j < width; j++)
        rounded[j] = b[j].hi;
    fit_set_estimates(fit, problem, rounded);
    free(rounded);

    DoubleDouble *product = NEW(DoubleDouble, width);
    record_residual_squares(problem,
                            sums_residual_squares(problem->sums, problem->layout, b, product), fit);
    free(product);
}

static bool find_errors(const Problem *problem, const Selection *selection, Fit *fit, Error *error)
{
    if (!squares_give_errors(problem, fit))
        return true;
    fit->errors = problem->method.errors;
    if (fit->errors == ERRORS_CLASSICAL) {
        root_of_inverse(&fit->root, fit->width, &selection->gram, fit->sigma);
        fit_find_standard_errors(fit);
        return true;
    }
    Passes passes;
    passes_init(&passes, problem);
    bool ok = robust_errors(&passes, &selection->gram, &(Shrinkage){0}, fit, error);
    passes_free(&passes);
    if (ok)
        fit->wald_statistic = wald_test_of_slopes(fit, selection->gram.condition);
    return ok;
}

bool least_squares_fit(const Problem *problem, Fit *fit, Error *error)
{
    Selection selection;
    selection_make(&selection, problem, fit);
    record_total_squares(problem, fit);

    DoubleDouble *b = NEW(DoubleDouble, problem->layout->columns);
    bool ok = solve(problem, &selection, b, fit, error);
    if (ok) {
        record_solution(problem, b, fit);
        ok = find_errors(problem, &selection, fit, error);
    }
    free(b);
    selection_free(&selection);
    return ok;
}
