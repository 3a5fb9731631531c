#include "solve/likelihood.h"

#include "base/memory.h"
#include "infer/robust.h"
#include "solve/descent.h"
#include "solve/firth.h"
#include "solve/held_errors.h"
#include "solve/start.h"

typedef struct {
    const Problem *problem;
    Fit *fit;
    Passes passes;
    Selection selection;
    Newton newton;       // of the solver that ran last
    double *plain_start; // the biases of the null model
    double *rough_start; // or NULL
    Shrinkage shrinkage;
    Limit limit;
    double null_loss;
} Solver;

// The model with the bias and the offset alone, as far as it has them.
static bool fit_null_model(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    const Family *family = problem->layout->family;
    solver->plain_start = start_plainly(problem);
    double class_weights[MOST_CLASSES], biases[MOST_CLASSES];
    TargetTotals totals = target_totals(problem, class_weights);
    solver->null_loss = family->null_model(&totals, biases);
    if (!isnan(solver->null_loss) && problem->has_bias && !problem->layout->has_offset)
        return true;
    Selection bias = {.index = &(size_t){BIAS_COLUMN}, .count = problem->has_bias ? 1 : 0};
    Newton newton = {0};
    newton_init(&newton, &solver->passes, &bias, solver->plain_start);
    newton.purpose = NEWTON_NULL_MODEL;
    bool ok = newton_run(&newton, error);
    solver->null_loss = newton.pass.loss.hi;
    solver->plain_start[BIAS_COLUMN] = newton.b[BIAS_COLUMN];
    newton_free(&newton);
    return ok;
}

bool likelihood_null_model(const Problem *problem, double *bias, double *loss, Error *error)
{
    Solver solver = {.problem = problem};
    passes_init(&solver.passes, problem);
    bool ok = fit_null_model(&solver, error);
    *bias = solver.plain_start[BIAS_COLUMN];
    *loss = solver.null_loss;
    free(solver.plain_start);
    passes_free(&solver.passes);
    return ok;
}

static bool mean_loss(const Objective *objective, const double *b, double *loss, double *gradient,
                      Error *error)
{
    Solver *solver = objective->context;
    Pass *pass = &solver->newton.pass;
    Query query = {.b = b, .exact = solver->selection.gram.condition > ILL_CONDITIONED};
    if (!passes_run(&solver->passes, &query, pass, error))
        return false;
    double weight = sums_weight(solver->problem->sums);
    *loss = pass->loss.hi / weight;
    for (size_t i = 0; i < coefficient_count(solver->problem); i++)
        gradient[i] = -pass->gradient[i].hi / weight;
    return true;
}

static bool solve_by_descent(Solver *solver, Error *error)
{
    Fit *fit = solver->fit;
    Newton *newton = &solver->newton;
    Objective objective = {.at = mean_loss, .problem = solver->problem, .context = solver};
    if (!descend_gradient(&objective, &solver->selection, fit, error))
        return false;
    newton_init(newton, &solver->passes, &solver->selection, fit->estimate);
    if (!newton_try(newton, NULL, 0, error))
        return false;
    fit->converged =
        newton->factor.rank >= fit->rank &&
        descent_has_converged(&newton->factor, newton->pass.gradient, newton->pass.loss.hi);
    return true;
}

static Newton *restart(Solver *solver, const double *start)
{
    newton_init(&solver->newton, &solver->passes, &solver->selection, start);
    return &solver->newton;
}

static bool run_newton_from(Solver *solver, const double *start, const Penalty *penalty,
                            Error *error)
{
    Newton *newton = restart(solver, start);
    newton->penalty = penalty;
    return newton_run(newton, error);
}

static bool run_newton(Solver *solver, const Penalty *penalty, Error *error)
{
    const double *guess = solver->problem->start ? solver->problem->start : solver->rough_start;
    if (guess && run_newton_from(solver, guess, penalty, error))
        return true;
    // A guess made from other rows can be too far out to recover from.
    return !solver->passes.failed && run_newton_from(solver, solver->plain_start, penalty, error);
}

// One that is finite, whatever separates the classes.
static const double *safe_start(const Solver *solver)
{
    return solver->rough_start ? solver->rough_start : solver->plain_start;
}

static bool run_firth(Solver *solver, Error *error)
{
    solver->fit->kind = FIT_FIRTH;
    return firth_run(restart(solver, safe_start(solver)), error);
}

static bool run_shrunk(Solver *solver, Error *error)
{
    const Limit *limit = &solver->limit;
    Newton *newton = restart(solver, limit->count ? limit->start : safe_start(solver));
    return shrinkage_run(&solver->shrinkage, limit->held, newton, error);
}

// If shrinking the thin levels gives a finite fit, pure levels were all that separated the classes.
static bool fit_separated(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    if (problem->method.refuse_separation || problem->class_count > 2)
        return fail(error, "the classes are separated");
    fit->kind = FIT_SHRUNK_LEVELS;
    if (!shrinkage_make(&solver->shrinkage, problem, error))
        return false;
    if (solver->shrinkage.count) {
        if (!limit_find(&solver->limit, problem, &solver->shrinkage, likelihood_fit, fit, error))
            return false;
        if (run_shrunk(solver, error)) {
            shrinkage_mark_pure_levels(&solver->shrinkage, fit);
            return true;
        }
        if (solver->passes.failed)
            return false;
        fit->has_held_terms = false;
        limit_free(&solver->limit);
        shrinkage_free(&solver->shrinkage);
    }
    if (problem->method.errors == ERRORS_CLASSICAL)
        return run_firth(solver, error);
    fit->kind = FIT_MAXIMUM_LIKELIHOOD;
    return fail(error, "the classes are separated");
}

static bool find_estimates(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    Fit *fit = solver->fit;
    if (!problem->start)
        solver->rough_start =
            start_cheaply(&solver->passes, &solver->selection, solver->plain_start);
    if (problem->method.firth)
        return run_firth(solver, error);
    if (is_penalised(&problem->method)) {
        Penalty penalty;
        penalty_of_problem(&penalty, problem);
        fit->kind = penalised_kind(&problem->method);
        bool ok = run_newton(solver, &penalty, error);
        solver->newton.penalty = NULL;
        penalty_free(&penalty);
        return ok;
    }
    fit->kind = FIT_MAXIMUM_LIKELIHOOD;
    if (!run_newton(solver, NULL, error))
        return false;
    fit->separating = solver->newton.separating;
    solver->newton.separating = NULL;
    return !fit->separating || fit_separated(solver, error);
}

// Where the classes are separated, residuals are near 0 and would make any error look small.
static bool find_expected_errors(Solver *solver, Error *error)
{
    Fit *fit = solver->fit;
    const Cholesky *bread = &solver->newton.factor;
    Pass pass = {0};
    Query query = {.b = fit->estimate, .matrix = MATRIX_VARIANCES, .exact = true};
    bool ok = passes_run(&solver->passes, &query, &pass, error);
    if (ok) {
        Triangle *meat = pass_matrix(&pass);
        shrinkage_add_hessian(&solver->shrinkage, solver->newton.size,
                              sums_unit_weight(solver->problem->sums), meat);
        root_of_sandwich(&fit->root, meat->size, bread, meat, 1);
        fit_find_standard_errors(fit);
    }
    pass_free(&pass);
    return ok;
}

static bool find_errors(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    const Cholesky *hessian = &solver->newton.factor;
    Fit *fit = solver->fit;
    if (is_penalised(&problem->method) || problem->method.without_errors)
        return true;
    fit->errors = problem->method.errors;
    if (fit->errors == ERRORS_CLASSICAL && has_sampling_weights(problem)) {
        bool has_residuals =
            (fit->kind == FIT_MAXIMUM_LIKELIHOOD || solver->limit.count) && fit->df_residual > 0;
        fit->errors = has_residuals ? ERRORS_HC1 : ERRORS_EXPECTED;
    }
    if (fit->errors == ERRORS_EXPECTED)
        return find_expected_errors(solver, error);
    if (fit->errors != ERRORS_CLASSICAL)
        return robust_errors(&solver->passes, hessian, &solver->shrinkage, fit, error);
    root_of_inverse(&fit->root, solver->newton.size + solver->shrinkage.count, hessian, 1);
    fit_find_standard_errors(fit);
    return true;
}

static void add_held_errors(Solver *solver)
{
    Newton *newton = &solver->newton;
    HeldTerms terms = {&solver->limit, pass_matrix(&newton->pass), &newton->factor,
                       solver->limit.columns};
    held_terms_add_errors(&terms, solver->fit);
    if (solver->fit->bread.alone)
        held_terms_add_bread(&terms, sums_unit_weight(solver->problem->sums), solver->fit);
}

static bool solve_by_newton(Solver *solver, Error *error)
{
    Fit *fit = solver->fit;
    fit->iterative = true;
    if (!find_estimates(solver, error))
        return false;
    fit->iterations = solver->limit.fit.iterations + solver->newton.iterations;
    fit_set_estimates(fit, solver->problem, solver->newton.b);
    if (!find_errors(solver, error))
        return false;
    if (solver->limit.count && fit->root.alone)
        add_held_errors(solver);
    return true;
}

// As if the weights had a mean of 1, since the scale of sampling weights means nothing.
void likelihood_record(const Problem *problem, double loss, double null_loss, Fit *fit)
{
    const Sums *sums = problem->sums;
    LikelihoodConstants constants = sums_totals(sums).constants;
    double unit = has_sampling_weights(problem) ? sums_unit_weight(sums) : 1;
    double least_loss = constants.saturated_loss.hi;
    fit->log_likelihood = (constants.log_factor.hi - loss) / unit;
    fit->deviance = 2 * fmax(loss - least_loss, 0) / unit;
    fit->null_deviance = 2 * fmax(null_loss - least_loss, 0) / unit;
}

bool likelihood_fit(const Problem *problem, Fit *fit, Error *error)
{
    Solver solver = {.problem = problem, .fit = fit};
    passes_init(&solver.passes, problem);
    selection_make(&solver.selection, problem, fit);
    fit->df_residual = sums_frequency(problem->sums) - (double)fit->rank;

    bool ok = fit_null_model(&solver, error);
    if (ok)
        ok = problem->method.descent ? solve_by_descent(&solver, error)
                                     : solve_by_newton(&solver, error);
    if (ok)
        likelihood_record(problem, solver.newton.pass.loss.hi, solver.null_loss, fit);

    free(solver.plain_start);
    free(solver.rough_start);
    limit_free(&solver.limit);
    shrinkage_free(&solver.shrinkage);
    newton_free(&solver.newton);
    selection_free(&solver.selection);
    passes_free(&solver.passes);
    return ok;
}
