// The Hessian with its absorbed levels eliminated. A step is then a fit by least squares, whose
// target is one more column that holds the gradient.
#include "base/memory.h"
#include "infer/absorbed_errors.h"
#include "solve/hessian.h"

// Of X'WX. The Hessian may be a hundred times worse, and still keep 8 digits in plain doubles.
static const double well_conditioned = ILL_CONDITIONED / 100;

// A sandwich uses the reduced columns themselves, and not just their products.
static bool needs_sandwich(const Problem *problem)
{
    return !problem->method.without_errors &&
           (problem->method.errors != ERRORS_CLASSICAL || has_sampling_weights(problem));
}

static bool open_absorbed(Hessian *hessian, Fit *fit, Error *error)
{
    const Problem *problem = hessian->problem;
    Absorption *absorption = &hessian->absorption;
    if (!absorption_start(absorption, problem, fit, error))
        return false;
    hessian->factor = &absorption->factor;
    hessian->columns = absorption->reduction.columns;
    if (layout_sums_target(problem->layout))
        return true; // the rest is for Newton's method

    Selection *selection = &hessian->selection;
    for (size_t j = 0; j < fit->width; j++)
        if (fit->status[j] == COEFFICIENT_ESTIMATED)
            APPEND(selection->index, selection->count, j);
    for (size_t k = 0; k < absorption->factor.count; k++)
        if (absorption->factor.kept[k])
            APPEND(hessian->reduced, hessian->reduced_count, absorption->reduction.columns[k]);
    hessian->exact = is_penalised(&problem->method) || needs_sandwich(problem) ||
                     absorption_condition(absorption) >= well_conditioned;
    return true;
}

static bool least_squares(Hessian *hessian, const Penalty *penalty, double *b, double *squares,
                          Error *error)
{
    (void)error;
    *squares = absorption_solve(&hessian->absorption, b);
    if (penalty)
        *squares = fmax(*squares - 2 * penalty_at(penalty, b), 0);
    return true;
}

// For the conjugate gradients. The next step makes up for this one's error, and the Hessian of the
// reduced columns errs by only its square.
static double tolerance_after(const Hessian *hessian, double change)
{
    const double large_change = 0.1, early_tolerance = 1e-3, usual_tolerance = 1e-6;
    if (change > large_change)
        return early_tolerance;
    bool may_be_last = change < absorbed_hessian.last_change;
    return may_be_last && needs_sandwich(hessian->problem) ? FINE_TOLERANCE : usual_tolerance;
}

// The layout without the factors that are fixed. The caller frees its factors.
static RowLayout moving_layout(const RowLayout *layout, const bool *fixed)
{
    RowLayout moving = *layout;
    moving.factors = NULL;
    moving.categories = moving.factor_count = 0;
    for (size_t f = 0; f < layout->factor_count; f++) {
        if (fixed && fixed[layout->factors[f].column[0]])
            continue;
        APPEND(moving.factors, moving.factor_count, layout->factors[f]);
        if (f < layout->categories)
            moving.categories++;
    }
    return moving;
}

// The gradient's is the last. The caller frees the list.
static size_t *columns_to_reduce(const Hessian *hessian, const bool *fixed, size_t *count)
{
    const Absorption *absorption = &hessian->absorption;
    size_t *columns = NULL;
    *count = 0;
    bool bias_is_listed = hessian->reduced_count && hessian->reduced[0] == BIAS_COLUMN;
    if (hessian->problem->has_bias && !bias_is_listed && !absorption->system.categories)
        APPEND(columns, *count, BIAS_COLUMN); // no levels are left to span it
    for (size_t k = 0; k < hessian->reduced_count; k++)
        if (!fixed || !fixed[hessian->reduced[k]])
            APPEND(columns, *count, hessian->reduced[k]);
    APPEND(columns, *count, hessian->problem->layout->columns);
    return columns;
}

static void make_system(Hessian *hessian, const Quadratic *quadratic)
{
    const RowLayout *layout = hessian->problem->layout;
    const Penalty *penalty = quadratic->penalty;
    Pass *pass = quadratic->pass;
    level_sums_grow(&pass->levels, layout->dense, layout->columns + 1);
    for (size_t j = 0; j < layout->columns; j++) {
        DoubleDouble slope = pass->gradient[j];
        if (penalty)
            dd_accumulate(&slope, dd_product(-penalty->l2[j], quadratic->b[j]));
        level_sums_add_product(&pass->levels, layout->columns, j, slope);
    }
    RowLayout moving = moving_layout(layout, quadratic->fixed);
    LevelSystem *system = &hessian->absorption.system;
    level_system_make(system, &moving, pass->pairs, &pass->levels, penalty ? penalty->l2 : NULL);
    system->is_in_doubles = !hessian->exact;
    free(moving.factors);
}

static StepOutcome find_step(Hessian *hessian, const Quadratic *quadratic, double *step,
                             Error *error)
{
    Absorption *absorption = &hessian->absorption;
    make_system(hessian, quadratic);
    size_t count, *columns = columns_to_reduce(hessian, quadratic->fixed, &count);
    bool ok = reduction_make(&absorption->reduction, &absorption->system, columns, count,
                             tolerance_after(hessian, quadratic->change), error);
    free(columns);
    hessian->columns = absorption->reduction.columns;
    if (!ok)
        return STEP_FAILED;
    if (!absorption_factor_all(absorption, count - 1)) {
        if (hessian->exact)
            return STEP_SINGULAR;
        hessian->exact = true;
        return STEP_NEEDS_EXACT_SUMS;
    }
    size_t width = hessian->problem->layout->columns;
    double *solution = NEW(double, width + 1);
    absorption_solve(absorption, solution);
    memcpy(step, solution, width * sizeof *step);
    free(solution);
    return STEP_FOUND;
}

// Levels are measured from their references only now.
static void set_estimates(const Hessian *hessian, const double *b, Fit *fit)
{
    const Problem *problem = hessian->problem;
    fit_set_estimates(fit, problem, b);
    if (!is_penalised(&problem->method))
        components_anchor(&hessian->absorption.components, problem, fit);
}

static bool find_errors(const Hessian *hessian, Fit *fit, Error *error)
{
    return absorbed_errors(&hessian->absorption, fit, error);
}

// A whole step squares the error, so one of this size leaves the worst row's curvature right to
// 1e-6. Each pass is dear here.
const HessianMethods absorbed_hessian = {open_absorbed,       least_squares, find_step,
                                         set_estimates,       find_errors,   .last_change = 1.5e-3,
                                         .is_iterative = true};
