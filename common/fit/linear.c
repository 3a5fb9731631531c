// The normal equations square the condition number, but sums of 29 digits can afford that.
#include "fit/linear.h"

#include "base/memory.h"
#include "fit/penalty.h"
#include "fit/robust.h"

static size_t target_column(const Problem *problem)
{
    return problem->shape->dense - 1;
}

// Returns the residual sum of squares, and leaves X'W(Xb - y) in `product`.
static double residual_squares(const Problem *problem, Wide *b, Wide *product)
{
    b[target_column(problem)] = wide(-1);
    triangle_multiply(&problem->sums->gram, b, product);
    double squares = kernels->wide_dot(b, product, problem->shape->columns).hi;
    b[target_column(problem)] = wide(0);
    return squares < 0 ? 0 : squares;
}

static bool mean_squared_error(void *context, const double *b, double *loss, double *gradient,
                               Error *error)
{
    (void)error;
    const Problem *problem = context;
    size_t width = problem->shape->columns;
    Wide *exact = NEW(Wide, 2 * width), *product = exact + width;
    for (size_t j = 0; j < width; j++)
        exact[j] = wide(b[j]);
    *loss = residual_squares(problem, exact, product) / sums_weight(problem->sums);
    for (size_t j = 0; j < width; j++)
        gradient[j] = 2 * product[j].hi / sums_weight(problem->sums);
    free(exact);
    return true;
}

Objective linear_objective(const Problem *problem)
{
    return (Objective){mean_squared_error, (void *)problem, 2};
}

static bool solve_by_descent(const Problem *problem, const Selection *selection, Wide *b, Fit *fit,
                             Error *error)
{
    Objective objective = linear_objective(problem);
    if (!descend_gradient(problem, selection, &objective, fit, error))
        return false;
    size_t width = problem->shape->columns;
    Wide *product = NEW(Wide, 2 * width), *left = product + width;
    for (size_t i = 0; i < selection->count; i++)
        b[selection->index[i]] = wide(fit->estimate[selection->index[i]]);
    residual_squares(problem, b, product);
    cholesky_forward(&selection->gram, product, left);
    fit->converged = descent_has_converged(kernels->wide_dot(left, left, selection->gram.count).hi,
                                           fit->null_deviance + 1e-15 * fit->uncentred_squares);
    free(product);
    return true;
}

static bool solve_major_axis(const Problem *problem, const Selection *selection, Wide *b, Fit *fit,
                             Error *error)
{
    const Sums *sums = problem->sums;
    size_t x = BIAS_COLUMN + 1, y = target_column(problem);
    double covariance = sums_centred(sums, x, y).hi;
    fit->method = "reduced-major-axis";
    if (selection->count < 2 || sums_deviation(sums, y) == 0 ||
        fabs(covariance) <=
            RANK_TOLERANCE * sqrt(sums_centred(sums, x, x).hi) * sqrt(fit->null_deviance))
        return fail(
            error,
            "the reduced major axis has no direction, since the two columns are uncorrelated or constant");
    b[x] = wide(copysign(sums_deviation(sums, y) / sums_deviation(sums, x), covariance));
    b[BIAS_COLUMN] =
        wide_subtract(wide(sums_mean(sums, y)), wide_product(b[x].hi, sums_mean(sums, x)));
    return true;
}

static bool solve(const Problem *problem, const Selection *selection, Wide *b, Fit *fit,
                  Error *error)
{
    const Method *method = &problem->method;
    if (method->descent)
        return solve_by_descent(problem, selection, b, fit, error);
    if (method->rma)
        return solve_major_axis(problem, selection, b, fit, error);
    const Triangle *gram = &problem->sums->gram;
    Wide *moments = NEW(Wide, gram->size);
    for (size_t j = 0; j < gram->size; j++)
        moments[j] = *triangle_at(gram, j, target_column(problem));
    if (is_penalised(method)) {
        Penalty penalty;
        penalty_make(&penalty, problem, method->l1 * sums_weight(problem->sums),
                     method->l2 * sums_weight(problem->sums));
        fit->method = penalty_name(method);
        fit->converged = penalty_minimise(&penalty, gram, moments, selection, b);
        penalty_free(&penalty);
    } else {
        fit->method = "least-squares";
        cholesky_solve(&selection->gram, moments, b);
    }
    free(moments);
    return fit->converged ||
           fail(
               error,
               "the penalty is too small to settle the collinear columns\nRaise it, or drop one of them.");
}

static void describe(const Problem *problem, Wide *b, Fit *fit)
{
    const Sums *sums = problem->sums;
    Wide *product = NEW(Wide, problem->shape->columns);
    double n = sums->frequency.hi;
    fit->df_residual = n - (double)fit->rank;
    fit->deviance = residual_squares(problem, b, product);
    fit->sigma = fit->df_residual > 0 ? sqrt(fit->deviance / fit->df_residual) : NAN;
    fit->log_likelihood =
        (sums->log_precision.hi - n * (log(2 * M_PI * fit->deviance / n) + 1)) / 2;
    free(product);
}

bool fit_linear(const Problem *problem, Fit *fit, Error *error)
{
    const Method *method = &problem->method;
    size_t y = target_column(problem);
    Selection selection;
    selection_make(&selection, problem, fit);
    fit->uncentred_squares = triangle_at(&problem->sums->gram, y, y)->hi;
    fit->null_deviance =
        sums_deviation(problem->sums, y) > 0 ? sums_centred(problem->sums, y, y).hi : 0;
    Wide *b = NEW(Wide, problem->shape->columns);
    bool ok = solve(problem, &selection, b, fit, error);
    for (size_t i = 0; i < selection.count; i++)
        fit->estimate[selection.index[i]] = b[selection.index[i]].hi + 0.0;
    describe(problem, b, fit);
    if (ok && !method->descent && !method->rma && !is_penalised(method) && fit->df_residual > 0) {
        if (method->errors == ERRORS_CLASSICAL)
            root_of_inverse(&fit->root, problem->shape->columns, &selection.gram, fit->sigma);
        else
            ok = robust_covariance(problem, &selection.gram, fit, error);
    }
    free(b);
    selection_free(&selection);
    return ok;
}
