// The Hessian of a penalised fit with too many columns for a matrix: see wide/row_system.h.
#include "base/memory.h"
#include "kernel/dot.h"
#include "solve/hessian.h"
#include "wide/working_set.h"

static bool open_wide(Hessian *hessian, Fit *fit, Error *error)
{
    return dense_hessian.open(hessian, fit, error) &&
           row_system_init(&hessian->rows, hessian->problem, &hessian->selection, hessian->exact,
                           error);
}

// The only model without a penalty is the null one, of one equation.
static void step_for_bias(RowSystem *system, const double *gradient, double *step)
{
    const Rows *rows = &system->visit.rows;
    const double *curvatures = link_curvatures(&system->link, rows, 0, 0);
    if (system->problem->has_bias)
        step[BIAS_COLUMN] =
            gradient[BIAS_COLUMN] / dot(curvatures, rows_column(rows, BIAS_COLUMN), rows->count);
}

static StepOutcome find_step(Hessian *hessian, const Quadratic *quadratic, double *step,
                             Error *error)
{
    (void)error;
    RowSystem *system = &hessian->rows;
    const Penalty *penalty = quadratic->penalty;
    double *gradient = NEW(double, system->size);
    row_system_move(system, quadratic->b, quadratic->pass ? quadratic->pass->gradient : NULL,
                    gradient);
    WorkingSetOutcome outcome = penalty ? WORKING_SET_TOO_LARGE : WORKING_SET_SOLVED;
    if (!penalty)
        step_for_bias(system, gradient, step);
    else if (penalty->sparse)
        outcome = working_set_step(system, penalty, quadratic->b, gradient, step);

    // A step need be no more exact than the quadratic is.
    double tolerance = fmax(fmin(quadratic->change, 1) * 1e-2, 1e-8);
    bool found =
        outcome == WORKING_SET_TOO_LARGE
            ? dual_step(&hessian->dual, system, penalty, quadratic->b, gradient, tolerance, step)
            : outcome == WORKING_SET_SOLVED;
    row_system_uncentre(system, step);
    free(gradient);
    return found ? STEP_FOUND : STEP_SINGULAR;
}

// The first step would do, but for its rounding, which the second takes out.
static bool least_squares(Hessian *hessian, const Penalty *penalty, double *b, double *squares,
                          Error *error)
{
    enum { STEPS = 2 };
    RowSystem *system = &hessian->rows;
    double *step = NEW(double, system->size);
    bool ok = true;
    for (size_t steps = 0; ok && steps < STEPS; steps++) {
        ok =
            find_step(hessian, &(Quadratic){.b = b, .penalty = penalty}, step, error) == STEP_FOUND;
        for (size_t j = 0; j < system->size; j++)
            b[j] += step[j];
    }
    free(step);
    link_rows(&system->link, equations_of(hessian->problem), &system->visit.rows, b, true);
    *squares = 2 * system->link.loss;
    return ok || fail_to_settle_collinear(error);
}

static void set_estimates(const Hessian *hessian, const double *b, Fit *fit)
{
    fit_set_estimates(fit, hessian->problem, b);
}

const HessianMethods wide_hessian = {open_wide,     least_squares,       find_step,
                                     set_estimates, .last_change = 3e-5, .reads_rows = true};
