// Newton's method, as in fit/newton.c. Each step is a fit by least squares, whose target is a last
// column of the Hessian that holds the gradient.
#include "solve/likelihood.h"
#include "absorb/absorb.h"
#include "absorb/errors.h"
#include "absorb/pure_levels.h"
#include "base/memory.h"
#include "solve/drift.h"
#include "solve/newton.h"

enum {
    MOST_ITERATIONS = 100,
    MOST_RETREATS = 60,

    // A fit from 0 comes near within 25 steps. Along a separating direction it never does.
    MOST_LARGE_STEPS = 30,
};

// Changes in a row's linear predictor. A whole step squares the error, so one of the last size
// leaves the worst row's curvature right to 1e-6, and the step after it needs no pass. The priors'
// Hessian is overstated, so with those a step only shrinks the error by a factor.
static const double large_change = 0.1, last_change = 1.5e-3, last_change_with_priors = 3e-5;

// For the conjugate gradients. The next step makes up for this one's error, and the Hessian of the
// reduced columns errs by only its square.
static const double step_tolerance = 1e-6, early_step_tolerance = 1e-3;

// Of X'WX. The Hessian may be a hundred times worse, and still keep 8 digits in plain doubles.
static const double well_conditioned = ILL_CONDITIONED / 100;

typedef struct {
    const Problem *problem;
    Fit *fit;
    Absorption absorption; // of the Hessian, once there is one
    Shrinkage shrinkage;
    Limit limit;
    SparsePass pass;
    size_t *columns, count; // to be reduced: the gradient's is the last
    size_t size;            // of the vectors: the layout's columns, the centres, and that one
    double *b, *direction, *step, *trial;
    double merit; // the loss and any penalty, at `trial`
} Solver;

// Without priors or a penalty to hold them, a category's levels span the bias.
static bool solves_for_bias(const Solver *solver)
{
    size_t held = 0;
    for (size_t i = 0; i < solver->shrinkage.count; i++)
        if (solver->shrinkage.priors[i].factor->absorbed)
            held++;
    return held == solver->absorption.system.categories;
}

static void list_columns(Solver *solver)
{
    const RowLayout *layout = solver->problem->layout;
    const Absorption *absorption = &solver->absorption;
    if (solves_for_bias(solver))
        APPEND(solver->columns, solver->count, BIAS_COLUMN);
    for (size_t k = 0; k < absorption->factor.count; k++) {
        size_t column = absorption->reduction.columns[k];
        if (absorption->factor.kept[k] && !limit_holds(&solver->limit, column))
            APPEND(solver->columns, solver->count, column);
    }
    for (size_t i = 0; i < solver->shrinkage.count; i++)
        if (!solver->shrinkage.priors[i].factor->absorbed)
            APPEND(solver->columns, solver->count, centre_column(layout, i));
    solver->size = layout->columns + solver->shrinkage.count + 1;
    APPEND(solver->columns, solver->count, solver->size - 1);
}

static bool try_step(Solver *solver, double length, Error *error)
{
    SparsePass *pass = &solver->pass;
    const Penalty *penalty = &solver->absorption.penalty;
    for (size_t i = 0; i < solver->size; i++) {
        solver->step[i] = length * solver->direction[i];
        solver->trial[i] = solver->b[i] + solver->step[i];
    }
    if (!sparse_pass_run(pass, solver->trial, length > 0 ? solver->step : NULL, error))
        return false;
    solver->merit = pass->totals.loss.hi + penalty_at(penalty, solver->trial) +
                    shrinkage_apply(&solver->shrinkage, solver->trial, pass->gradient);
    for (size_t i = 0; i < penalty->size; i++)
        dd_accumulate(&pass->gradient[i], dd_product(-penalty->l2[i], solver->trial[i]));
    return true;
}

static bool fail_as_unbounded(const Solver *solver, Error *error)
{
    return fail(
        error,
        "the fit had not converged after %zu iterations: some terms may separate the classes\n"
        "Firth's fit cannot absorb categories, so leave those terms out, or add a penalty with --l2.",
        solver->fit->iterations);
}

static bool find_direction(Solver *solver, double tolerance, Error *error)
{
    const RowLayout *layout = solver->problem->layout;
    Absorption *absorption = &solver->absorption;
    SparsePass *pass = &solver->pass;
    level_sums_grow(&pass->levels, layout->dense, solver->size);
    add_priors_to_hessian(&solver->shrinkage, pass);
    for (size_t j = 0; j < layout->columns; j++)
        sparse_pass_add_to_hessian(pass, solver->size - 1, j, pass->gradient[j]);

    level_system_make(&absorption->system, layout, pass->totals.pairs, &pass->levels,
                      absorption->penalty.l2);
    absorption->system.is_in_doubles = pass->doubles_suffice;
    if (!reduction_make(&absorption->reduction, &absorption->system, solver->columns, solver->count,
                        tolerance, error))
        return false;
    if (!absorption_factor_all(absorption, solver->count - 1))
        return fail_as_unbounded(solver, error);
    memset(solver->direction, 0, solver->size * sizeof *solver->direction);
    absorption_solve(absorption, solver->direction);
    return true;
}

// Moves b along the direction, and says what share of it was taken.
static bool search(Solver *solver, double *length, Error *error)
{
    const double rounding = 1e-11; // of a loss that is summed in doubles, with room to spare
    double allowed = solver->merit * (1 + rounding);
    *length = 1;
    for (size_t retreats = 0; retreats < MOST_RETREATS; retreats++) {
        if (!try_step(solver, *length, error))
            return false;
        const StepEffect *effect = &solver->pass.totals.step.effect;
        // Where coefficients cancel, their rounding may outweigh the gain of a small step.
        bool has_gained = solver->merit <= allowed || effect->change < last_change_with_priors;
        if (effect->overshoot <= 1 && has_gained) {
            memcpy(solver->b, solver->trial, solver->size * sizeof *solver->b);
            return true;
        }
        *length *= effect->overshoot > 1 ? newton_curb(effect->overshoot) : 0.5;
    }
    return fail_as_unbounded(solver, error);
}

static bool is_last(const Solver *solver, double change)
{
    return change < (solver->shrinkage.count ? last_change_with_priors : last_change);
}

// A sandwich uses the reduced columns themselves, and not just their products.
static bool needs_sandwich(const Problem *problem)
{
    return !problem->method.without_errors &&
           (problem->method.errors != ERRORS_CLASSICAL || has_sampling_weights(problem));
}

// Then any step may prove to be the last: see fit/drift.h.
static bool may_be_drifting(const Solver *solver)
{
    enum { STEPS_BEFORE_DRIFT = 15 };
    return solver->problem->wanted && solver->fit->iterations >= STEPS_BEFORE_DRIFT;
}

static double tolerance_after(const Solver *solver, double change)
{
    if (change > large_change && !may_be_drifting(solver))
        return early_step_tolerance;
    return is_last(solver, change) && needs_sandwich(solver->problem) ? FINE_TOLERANCE
                                                                      : step_tolerance;
}

static bool only_unwanted_drift(const Solver *solver, double change)
{
    if (!may_be_drifting(solver) || change < large_change)
        return false;
    NextStep step = {solver->direction, solver->pass.gradient, &solver->absorption.factor,
                     solver->columns};
    return wanted_have_settled(solver->problem, &step);
}

static bool iterate(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    size_t limit = iterations_or(&problem->method, MOST_ITERATIONS);
    size_t most_large_steps = problem->wanted ? MOST_DRIFTING_STEPS : MOST_LARGE_STEPS;
    double change = INFINITY; // by the last step, if that was whole
    if (!try_step(solver, 0, error))
        return false;
    while (find_direction(solver, tolerance_after(solver, change), error)) {
        report_iteration(problem, fit->iterations, solver->merit / sums_weight(problem->sums));
        if (is_last(solver, change)) {
            for (size_t i = 0; i < solver->size; i++)
                solver->b[i] += solver->direction[i];
            return true;
        }
        if (only_unwanted_drift(solver, change))
            return true;
        bool diverges = fit->iterations >= most_large_steps && change > large_change;
        if (diverges || fit->iterations == limit)
            return fail_as_unbounded(solver, error);
        double length;
        if (!search(solver, &length, error))
            return false;
        fit->iterations++;
        change = length == 1 ? solver->pass.totals.step.effect.change : INFINITY;
    }
    return false;
}

// With the bias and the offset alone, which need none of the levels.
static bool fit_null_model(const Problem *problem, double *bias, double *loss, Error *error)
{
    RowLayout layout = *problem->layout;
    layout.factor_count = 0;
    layout.columns = layout.dense;
    Problem null = *problem;
    null.layout = &layout;
    return likelihood_null_model(&null, bias, loss, error);
}

static bool choose_kind(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    fit->kind = is_penalised(&problem->method) ? FIT_RIDGE : FIT_MAXIMUM_LIKELIHOOD;
    if (fit->kind == FIT_RIDGE || !problem->layout->family->has_classes)
        return true;
    if (!shrinkage_make(&solver->shrinkage, problem, error))
        return false;
    if (!solver->shrinkage.count)
        return true;
    shrinkage_mark_pure_levels(&solver->shrinkage, fit);
    if (problem->method.refuse_separation)
        return fail(error, "the classes are separated");
    fit->kind = FIT_SHRUNK_LEVELS;
    return limit_find(&solver->limit, problem, &solver->shrinkage, absorbed_likelihood, fit, error);
}

// The curvature is greatest at log-odds of 0, so steps from there fall short rather than overshoot.
// Only an offset, which may put the rows anywhere, makes the null model the safer start.
static void start_vectors(Solver *solver, double null_bias)
{
    solver->b = NEW(double, 4 * solver->size);
    solver->direction = solver->b + solver->size;
    solver->step = solver->direction + solver->size;
    solver->trial = solver->step + solver->size;
    if (solver->limit.count)
        memcpy(solver->b, solver->limit.start, solver->fit->width * sizeof *solver->b);
    else if (solver->problem->layout->has_offset)
        solver->b[BIAS_COLUMN] = null_bias;
}

// A model without a bias may have solved for one, in place of the levels that stand in for it.
static void give_bias_to_levels(Solver *solver)
{
    const Factor *stand_in = &solver->problem->layout->factors[0];
    for (size_t level = 0; level < stand_in->levels; level++)
        solver->b[stand_in->column[level]] += solver->b[BIAS_COLUMN];
}

// The held columns take the gradient's place in the reduction.
static bool reduce_with_held(Solver *solver, Error *error)
{
    Absorption *absorption = &solver->absorption;
    solver->count--;
    RESIZE(solver->columns, solver->count + solver->limit.count);
    for (size_t i = 0; i < solver->limit.count; i++)
        solver->columns[solver->count++] = solver->limit.columns[i];
    if (!reduction_make(&absorption->reduction, &absorption->system, solver->columns, solver->count,
                        tolerance_after(solver, 0), error))
        return false;
    return absorption_factor_all(absorption, solver->count) || fail_as_unbounded(solver, error);
}

static bool find_errors(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    if (is_penalised(&problem->method) || problem->method.without_errors)
        return true;
    fit->errors = problem->method.errors;
    if (fit->errors == ERRORS_CLASSICAL && has_sampling_weights(problem))
        fit->errors = ERRORS_HC1;
    if (solver->limit.count && !reduce_with_held(solver, error))
        return false;
    return absorbed_errors(&solver->absorption, &solver->limit, fit, error);
}

static bool solve(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    double null_bias, null_loss;
    if (!absorption_start(&solver->absorption, problem, fit, error) ||
        !choose_kind(solver, error) || !fit_null_model(problem, &null_bias, &null_loss, error))
        return false;
    solver->pass.doubles_suffice = !is_penalised(&problem->method) && !needs_sandwich(problem) &&
                                   absorption_condition(&solver->absorption) < well_conditioned;
    list_columns(solver);
    start_vectors(solver, null_bias);
    fit->iterative = true;
    if (!iterate(solver, error))
        return false;
    fit->iterations += solver->limit.fit.iterations;
    if (!problem->has_bias)
        give_bias_to_levels(solver);
    absorption_set_estimates(&solver->absorption, solver->b, fit);
    likelihood_record(problem, solver->pass.totals.loss.hi, null_loss, fit);
    return find_errors(solver, error);
}

bool absorbed_likelihood(const Problem *problem, Fit *fit, Error *error)
{
    Solver solver = {.problem = problem, .fit = fit, .pass = {.problem = problem}};
    bool ok = solve(&solver, error);
    absorption_free(&solver.absorption);
    limit_free(&solver.limit);
    shrinkage_free(&solver.shrinkage);
    sparse_pass_free(&solver.pass);
    free(solver.columns);
    free(solver.b);
    return ok;
}
