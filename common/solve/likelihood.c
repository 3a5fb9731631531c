#include "solve/likelihood.h"

#include "base/memory.h"
#include "fit/subproblem.h"
#include "solve/descent.h"
#include "solve/firth.h"
#include "solve/profile.h"
#include "solve/pure_levels.h"
#include "solve/separation.h"
#include "solve/start.h"

typedef struct {
    const Problem *problem;
    Fit *fit;
    Newton newton;
    LevelTally tally;
    double *null_start; // the coefficients of the null model
    double null_loss;
    double loss; // at the estimates
} Solver;

// The model with the bias and the offset alone, as far as it has them.
static bool fit_null_model(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    solver->null_start = start_plainly(problem, &solver->null_loss);
    if (!isnan(solver->null_loss))
        return true;
    Subproblem part;
    Newton newton;
    Fit fit;
    subproblem_of_bias(&part, problem);
    bool ok = newton_open(&newton, &part.problem, &fit, error) &&
              newton_run(&newton, &(NewtonJob){solver->null_start}, error);
    solver->null_loss = newton.pass.loss.hi;
    solver->null_start[BIAS_COLUMN] = newton.b[BIAS_COLUMN];
    newton_close(&newton);
    fit_free(&fit);
    subproblem_free(&part);
    return ok;
}

static bool finish(Solver *solver, FitKind kind, Error *error)
{
    solver->fit->kind = kind;
    solver->loss = solver->newton.pass.loss.hi;
    return newton_finish(&solver->newton, solver->fit, error);
}

static bool mean_loss(const Objective *objective, const double *b, double *loss, double *gradient,
                      Error *error)
{
    Newton *newton = objective->context;
    if (!passes_run(&newton->passes, &(Query){.b = b, .exact = newton->hessian.exact},
                    &newton->pass, error))
        return false;
    double weight = sums_weight(newton->problem->sums);
    *loss = newton->pass.loss.hi / weight;
    for (size_t i = 0; i < newton->size; i++)
        gradient[i] = -newton->pass.gradient[i].hi / weight;
    return true;
}

static bool fit_by_descent(Solver *solver, Error *error)
{
    Fit *fit = solver->fit;
    Newton *newton = &solver->newton;
    Objective objective = {.at = mean_loss, .problem = solver->problem, .context = newton};
    if (!descend_gradient(&objective, &newton->hessian.selection, fit, error))
        return false;
    // Textbook descent keeps aliased columns, so the Hessian may be singular.
    newton_look(newton, &(NewtonJob){fit->estimate}, error);
    const Cholesky *factor = newton->hessian.factor;
    solver->loss = newton->pass.loss.hi;
    fit->converged = factor->rank >= fit->rank &&
                     descent_has_converged(factor, newton->pass.gradient, solver->loss);
    return !newton->passes.failed;
}

static bool fit_with_penalty(Solver *solver, Error *error)
{
    Penalty penalty;
    penalty_of_problem(&penalty, solver->problem);
    NewtonJob job = {solver->null_start, {&penalty}, .is_reported = true};
    bool ok = newton_run_from_guess(&solver->newton, &job, error) &&
              finish(solver, penalised_kind(&solver->problem->method), error);
    penalty_free(&penalty);
    return ok;
}

static bool fit_by_firth(Solver *solver, Error *error)
{
    Newton *newton = &solver->newton;
    Firth firth = {0};
    double *rough = start_is_worth_finding(newton) ? start_roughly(newton) : NULL;
    NewtonJob job = {rough ? rough : solver->null_start, firth_prior(&firth), .is_reported = true};
    bool ok = newton_run(newton, &job, error);
    newton->hessian.factor = &firth.information; // the errors are those of the likelihood alone
    ok = ok && finish(solver, FIT_FIRTH, error);
    if (ok && profile_is_wanted(solver->problem, solver->fit))
        ok = profile_find(newton, solver->fit, error);
    newton->hessian.factor = NULL;
    newton->job = (NewtonJob){0};
    firth_free(&firth);
    free(rough);
    return ok;
}

static bool suits_firth(const Problem *problem)
{
    return problem->equations == 1 && !problem->layout->absorbs &&
           problem->method.errors == ERRORS_CLASSICAL;
}

// Any pure levels become fit->separating.
static bool look_for_pure_levels(Solver *solver, size_t thinning, Error *error)
{
    if (!level_tally_count(&solver->tally, solver->problem, thinning, error))
        return false;
    bool *pure = find_pure_levels(&solver->tally);
    if (pure) {
        free(solver->fit->separating);
        solver->fit->separating = pure;
    }
    return true;
}

// Counting the levels' outcomes costs less than the steps that would show one to be pure, and a
// sample of the rows usually shows that none is. But on shards each pass is a round.
static bool look_ahead_for_pure_levels(Solver *solver, Error *error)
{
    enum { THINNING = 16 };
    const Problem *problem = solver->problem;
    if (!problem->layout->categories || problem->remote.run)
        return true;
    if (problem->data.spool->count >= THINNING) {
        if (!level_tally_count(&solver->tally, problem, THINNING, error))
            return false;
        bool is_enough = level_tally_has_every_outcome(&solver->tally);
        level_tally_free(&solver->tally);
        if (is_enough)
            return true;
    }
    return look_for_pure_levels(solver, 1, error);
}

static bool fit_separated(Solver *solver, Error *error)
{
    const Problem *problem = solver->problem;
    bool has_counted = solver->tally.problem != NULL;
    if (problem->layout->categories && !has_counted && !look_for_pure_levels(solver, 1, error))
        return false;
    if (problem->method.refuse_separation)
        return fail_as_separated(problem, error);
    if (problem->layout->categories) {
        bool ok =
            pure_levels_fit(&solver->newton, &solver->tally, solver->null_loss, solver->fit, error);
        solver->loss = solver->newton.pass.loss.hi;
        if (ok || error->reason != REASON_SEPARATED)
            return ok;
    }
    return suits_firth(problem) ? fit_by_firth(solver, error) : fail_as_separated(problem, error);
}

static bool fit_plainly(Solver *solver, Error *error)
{
    Newton *newton = &solver->newton;
    Fit *fit = solver->fit;
    if (!look_ahead_for_pure_levels(solver, error))
        return false;
    if (!fit->separating) {
        if (!newton_run_from_guess(newton, &(NewtonJob){solver->null_start, .is_reported = true},
                                   error))
            return false;
        if (!newton->unbounded)
            return finish(solver, FIT_MAXIMUM_LIKELIHOOD, error);
        fit->separating = COPY_OF(newton->unbounded, fit->width);
    }
    return fit_separated(solver, error);
}

static bool fit_by_method(Solver *solver, Error *error)
{
    const Method *method = &solver->problem->method;
    if (method->descent)
        return fit_by_descent(solver, error);
    if (is_penalised(method))
        return fit_with_penalty(solver, error);
    return method->firth ? fit_by_firth(solver, error) : fit_plainly(solver, error);
}

// As if the weights had a mean of 1, since the scale of sampling weights means nothing.
static void record_deviances(const Solver *solver)
{
    const Sums *sums = solver->problem->sums;
    Fit *fit = solver->fit;
    LikelihoodConstants constants = sums_totals(sums).constants;
    double unit = has_sampling_weights(solver->problem) ? sums_unit_weight(sums) : 1;
    double least_loss = constants.saturated_loss.hi;
    fit->log_likelihood = (constants.log_factor.hi - solver->loss) / unit;
    fit->deviance = 2 * fmax(solver->loss - least_loss, 0) / unit;
    fit->null_deviance = 2 * fmax(solver->null_loss - least_loss, 0) / unit;
}

bool likelihood_fit(const Problem *problem, Fit *fit, Error *error)
{
    Solver solver = {.problem = problem, .fit = fit};
    bool ok = newton_open(&solver.newton, problem, fit, error) && fit_null_model(&solver, error) &&
              fit_by_method(&solver, error);
    if (ok)
        record_deviances(&solver);
    free(solver.null_start);
    level_tally_free(&solver.tally);
    newton_close(&solver.newton);
    return ok;
}
