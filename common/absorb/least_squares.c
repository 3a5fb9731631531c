#include "absorb/absorb.h"
#include "absorb/errors.h"
#include "base/memory.h"
#include "solve/squares.h"

static void solve(const Absorption *absorption, Fit *fit)
{
    const Problem *problem = absorption->problem;
    double *b = NEW(double, fit->width);
    double squares = absorption_solve(absorption, b);
    fit->kind = FIT_LEAST_SQUARES;
    if (is_penalised(&problem->method)) {
        fit->kind = FIT_RIDGE;
        squares = fmax(squares - 2 * penalty_at(&absorption->penalty, b), 0);
    }
    absorption_set_estimates(absorption, b, fit);
    record_total_squares(problem, fit);
    record_residual_squares(problem, squares, fit);
    free(b);
}

bool absorbed_least_squares(const Problem *problem, Fit *fit, Error *error)
{
    Absorption absorption;
    bool ok = absorption_start(&absorption, problem, fit, error);
    if (ok)
        solve(&absorption, fit);
    if (ok && squares_give_errors(problem, fit)) {
        fit->errors = problem->method.errors;
        ok = absorbed_errors(&absorption, &(Limit){0}, fit, error);
    }
    absorption_free(&absorption);
    return ok;
}
