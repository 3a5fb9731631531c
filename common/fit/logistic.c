// Chooses the start and the solver of a logistic fit, and describes the result.
#include "fit/logistic.h"

#include "base/memory.h"
#include "fit/newton.h"
#include "fit/robust.h"
#include "fit/start.h"

static bool mean_cross_entropy(void *context, const double *b, double *loss, double *gradient,
                               Error *error)
{
    CrossEntropy *state = context;
    const Problem *problem = state->problem;
    Query query = {.b = b, .exact = state->exact, .thinning = 1};
    if (!problem->evaluator.run(problem->evaluator.context, &query, &state->pass, error))
        return false;
    *loss = state->pass.loss.hi / sums_weight(problem->sums);
    for (size_t i = 0; i < state->pass.equations * state->pass.width; i++)
        gradient[i] = -state->pass.gradient[i].hi / sums_weight(problem->sums);
    return true;
}

Objective logistic_objective(CrossEntropy *state)
{
    return (Objective){mean_cross_entropy, state, state->problem->class_count == 2 ? 0.25 : 0.5};
}

static bool solve_by_descent(const Problem *problem, const Selection *selection, Fit *fit,
                             Error *error)
{
    CrossEntropy state = {problem, selection->gram.condition > ILL_CONDITIONED};
    Objective objective = logistic_objective(&state);
    bool ok = descend_gradient(problem, selection, &objective, fit, error);
    pass_free(&state.pass);
    Newton newton;
    newton_init(&newton, problem, selection, fit->estimate);
    ok = ok && newton_try(&newton, NULL, 0, error);
    if (ok) {
        Wide *left = NEW(Wide, selection->count);
        cholesky_forward(&newton.factor, newton.pass.gradient, left);
        fit->log_likelihood = -newton.pass.loss.hi;
        fit->converged = newton.factor.rank >= fit->rank &&
                         descent_has_converged(kernels->wide_dot(left, left, selection->count).hi,
                                               newton.pass.loss.hi);
        free(left);
    }
    newton_free(&newton);
    return ok;
}

static bool run_from(Newton *newton, const double *start, const Penalty *penalty,
                     bool (*run)(Newton *, Error *), Error *error)
{
    const Problem *problem = newton->problem;
    const Selection *selection = newton->selection;
    newton_free(newton);
    newton_init(newton, problem, selection, start);
    newton->penalty = penalty;
    return run(newton, error);
}

static bool run_solver(Newton *newton, const Penalty *penalty, Fit *fit, Error *error)
{
    const Problem *problem = newton->problem;
    const Method *method = &problem->method;
    double *plain = start_plainly(problem),
           *rough = problem->start ? NULL : start_cheaply(problem, newton->selection);
    const double *guess = problem->start ? problem->start : rough;
    fit->method = penalty ? penalty_name(method) : "maximum-likelihood";
    // A guess made from other rows can be too far out to recover from.
    bool ok = method->firth || (guess && run_from(newton, guess, penalty, newton_run, error)) ||
              (!newton->pass_failed && run_from(newton, plain, penalty, newton_run, error));
    fit->separating = newton->separating;
    newton->separating = NULL;
    if (fit->separating &&
        (method->refuse_separation || method->errors || problem->class_count > 2))
        ok = fail(error, "the classes are separated");
    if (ok && (method->firth || fit->separating)) {
        fit->method = "firth";
        ok = run_from(newton, rough ? rough : plain, NULL, firth_run, error);
    }
    free(plain);
    free(rough);
    return ok;
}

static bool solve_by_newton(const Problem *problem, const Selection *selection, Fit *fit,
                            Error *error)
{
    const Method *method = &problem->method;
    Penalty penalty;
    penalty_make(&penalty, problem, method->l1 * sums_weight(problem->sums),
                 method->l2 * sums_weight(problem->sums));
    Newton newton = {.problem = problem, .selection = selection};
    bool ok = run_solver(&newton, is_penalised(method) ? &penalty : NULL, fit, error);
    for (size_t i = 0; ok && i < selection->count; i++)
        fit->estimate[selection->index[i]] = newton.b[selection->index[i]] + 0.0;
    fit->iterative = true;
    fit->iterations = newton.iterations;
    fit->log_likelihood = -newton.pass.loss.hi;
    if (ok && method->errors != ERRORS_CLASSICAL)
        ok = robust_covariance(problem, &newton.factor, fit, error);
    else if (ok && !is_penalised(method))
        root_of_inverse(&fit->root, newton.size, &newton.factor, 1);
    penalty_free(&penalty);
    newton_free(&newton);
    return ok;
}

// Of the model with the bias and the offset alone, as far as it has them.
static bool find_null_deviance(Problem *problem, Fit *fit, Error *error)
{
    double weight = sums_weight(problem->sums);
    for (size_t k = 0; k < problem->class_count; k++)
        fit->null_deviance -= 2 * class_weight(problem, k) *
                              log(problem->has_bias ? class_weight(problem, k) / weight
                                                    : 1 / (double)problem->class_count);
    if (!problem->shape->offset)
        return true;
    Problem silent = *problem;
    silent.on_iteration = NULL;
    silent.method.iterations = 0;
    Selection bias = {.index = &(size_t){BIAS_COLUMN}, .count = problem->has_bias};
    Newton newton = {.problem = &silent, .selection = &bias};
    double *start = start_plainly(problem);
    bool ok = run_from(&newton, start, NULL, newton_run, error);
    fit->null_deviance = 2 * newton.pass.loss.hi;
    problem->bias_shift = newton.b[BIAS_COLUMN] - start[BIAS_COLUMN];
    newton_free(&newton);
    free(start);
    return ok;
}

static bool fit_as_weighted(Problem *problem, Fit *fit, Error *error)
{
    LocalPasses passes;
    Evaluator local = local_passes(&passes, problem);
    if (!problem->evaluator.run)
        problem->evaluator = local;
    Selection selection;
    selection_make(&selection, problem, fit);
    fit->df_residual = problem->sums->frequency.hi - (double)fit->rank;
    bool ok = find_null_deviance(problem, fit, error) &&
              (problem->method.descent ? solve_by_descent : solve_by_newton)(problem, &selection,
                                                                             fit, error);
    fit->deviance = -2 * fit->log_likelihood;
    selection_free(&selection);
    local_passes_free(&passes);
    return ok;
}

bool fit_logistic(const Problem *problem, Fit *fit, Error *error)
{
    Problem weighted = *problem;
    if (!problem->method.balanced)
        return fit_as_weighted(&weighted, fit, error);
    double *weights = NEW(double, problem->sums->class_count);
    for (size_t k = 0; k < problem->class_count; k++)
        weights[problem->classes[k]] =
            sums_weight(problem->sums) / ((double)problem->class_count * class_weight(problem, k));
    Sums sums = {0};
    weighted.data.class_weight = weights;
    weighted.sums = &sums;
    bool ok = dataset_sums(&weighted.data, &sums, error) && fit_as_weighted(&weighted, fit, error);
    sums_free(&sums);
    free(weights);
    return ok;
}
