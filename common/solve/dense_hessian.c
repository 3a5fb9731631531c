// The Hessian as one triangle, factored in double-double.
#include "base/memory.h"
#include "infer/wald.h"
#include "solve/hessian.h"

static bool open_dense(Hessian *hessian, Fit *fit, Error *error)
{
    (void)error;
    const Problem *problem = hessian->problem;
    const Selection *selection = &hessian->selection;
    selection_make(&hessian->selection, problem, fit);
    hessian->factor = &selection->gram;
    hessian->exact = selection->gram.condition > ILL_CONDITIONED;
    for (size_t i = 0; i < selection->count; i++)
        if (has_large_offset(problem->sums, selection->index[i] % fit->width))
            hessian->exact = true;
    return true;
}

static bool least_squares(Hessian *hessian, const Penalty *penalty, double *rounded,
                          double *squares, Error *error)
{
    const Problem *problem = hessian->problem;
    size_t width = problem->layout->columns, target = problem->layout->dense - 1;
    DoubleDouble *b = NEW(DoubleDouble, 2 * width), *moments = b + width;
    for (size_t j = 0; j < width; j++)
        moments[j] = sums_product(problem->sums, j, target);
    bool ok = true;
    if (penalty)
        ok = penalty_minimise(penalty, sums_gram(problem->sums), moments, &hessian->selection, b);
    else
        cholesky_solve_exactly(hessian->factor, sums_gram(problem->sums), NULL, moments, b);
    for (size_t j = 0; j < width; j++)
        rounded[j] = b[j].hi;
    *squares = sums_residual_squares(problem->sums, problem->layout, b, moments);
    free(b);
    return ok || fail_to_settle_collinear(error);
}

static StepOutcome plain_step(Hessian *hessian, const Quadratic *quadratic, double *step)
{
    const Selection *selection = &hessian->selection;
    size_t size = coefficient_count(hessian->problem), width = hessian->problem->layout->columns;
    size_t *moving = NEW(size_t, selection->count), count = 0;
    for (size_t i = 0; i < selection->count; i++)
        if (!quadratic->fixed || !quadratic->fixed[selection->index[i] % width])
            moving[count++] = selection->index[i];
    Cholesky *factor = &hessian->dense_factor;
    (hessian->exact ? cholesky_factor : cholesky_factor_roughly)(
        factor, pass_matrix(quadratic->pass), NULL, moving, count);
    free(moving);
    hessian->factor = factor;
    if (!hessian->exact && (factor->rank < count || factor->condition > ILL_CONDITIONED)) {
        hessian->exact = true;
        return STEP_NEEDS_EXACT_SUMS;
    }

    DoubleDouble *solution = NEW(DoubleDouble, size);
    cholesky_solve(factor, quadratic->pass->gradient, solution);
    for (size_t i = 0; i < size; i++)
        step[i] = solution[i].hi;
    free(solution);
    return factor->rank == count ? STEP_FOUND : STEP_SINGULAR;
}

static StepOutcome penalised_step(const Hessian *hessian, const Quadratic *quadratic, double *step)
{
    size_t size = coefficient_count(hessian->problem);
    const Triangle *matrix = pass_matrix(quadratic->pass);
    DoubleDouble *b = NEW(DoubleDouble, 2 * size), *target = b + size;
    for (size_t i = 0; i < size; i++)
        b[i] = dd(quadratic->b[i]);
    triangle_multiply(matrix, b, target);
    kernels->dd_add_all(quadratic->pass->gradient, target, size);
    bool found = penalty_minimise(quadratic->penalty, matrix, target, &hessian->selection, b);
    for (size_t i = 0; i < size; i++)
        step[i] = dd_subtract(b[i], dd(quadratic->b[i])).hi;
    free(b);
    return found ? STEP_FOUND : STEP_SINGULAR;
}

static StepOutcome find_step(Hessian *hessian, const Quadratic *quadratic, double *step,
                             Error *error)
{
    (void)error;
    if (has_equation_for_each_class(hessian->problem))
        pass_balance(quadratic->pass);
    return quadratic->penalty ? penalised_step(hessian, quadratic, step)
                              : plain_step(hessian, quadratic, step);
}

static void set_estimates(const Hessian *hessian, const double *b, Fit *fit)
{
    fit_set_estimates(fit, hessian->problem, b);
}

static bool find_errors(const Hessian *hessian, Fit *fit, Error *error)
{
    if (!errors_find(hessian->problem, hessian->factor, NULL, fit, error))
        return false;
    if (fit->errors != ERRORS_CLASSICAL && !isnan(fit->sigma))
        fit->wald_statistic = wald_test_of_slopes(fit, hessian->factor->condition);
    return true;
}

// Each whole step squares the error that is left: so after one of 3e-5 it is 1e-9, and the last
// step, which needs no pass, makes it 1e-18.
const HessianMethods dense_hessian = {open_dense,    least_squares, find_step,
                                      set_estimates, find_errors,   .last_change = 3e-5};
