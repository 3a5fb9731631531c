// Two stages, each made of plain convex fits. The first is the likelihood's limit (limit.h), and
// the terms that it determines are held there: a shrunk level controls for only part of its effect,
// so fitting them together would bias those terms. The second fits the other terms to all the rows,
// under the prior on levels (level_prior.h).
#include "solve/pure_levels.h"

#include "base/memory.h"
#include "fit/subproblem.h"
#include "infer/held_errors.h"
#include "solve/level_prior.h"
#include "solve/limit.h"
#include "solve/separation.h"
#include "solve/start.h"

bool *find_pure_levels(const LevelTally *tally)
{
    const RowLayout *layout = tally->problem->layout;
    bool *pure = NULL;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++) {
        for (size_t level = 0; level < factor->levels; level++) {
            if (!level_is_pure(tally, factor->column[level]))
                continue;
            if (!pure)
                pure = NEW(bool, layout->columns);
            pure[factor->column[level]] = true;
        }
    }
    return pure;
}

typedef struct {
    Newton *newton;
    const LevelTally *tally;
    Fit *fit;
    Limit limit;
    LevelPrior prior;
    double *simpler; // the coefficients of the last of the simpler models; or NULL
} Shrinking;

// Whether a numeric column is marked, other than as the partner of slopes that are.
static bool has_numeric_mark(const RowLayout *layout, const bool *marked, bool *out)
{
    bool *own = COPY_OF(marked, layout->dense), any = false;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->factor_count;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            if (marked[factor->column[level]])
                own[factor->partner] = false;
    for (size_t j = BIAS_COLUMN + 1; j < layout->dense; j++) {
        any = any || own[j];
        if (out)
            out[j] = own[j];
    }
    free(own);
    return any;
}

// Sets what is shrunk and what is fitted with it, and returns whether that has a numeric column.
static bool mark_shrunk_terms(const Shrinking *shrinking)
{
    Fit *fit = shrinking->fit;
    const RowLayout *layout = shrinking->newton->problem->layout;
    fit->shrunk = NEW(bool, fit->width);
    fit->fitted_with_levels = NEW(bool, fit->width);
    for (size_t j = 0; j < fit->width; j++)
        fit->shrunk[j] = !shrinking->limit.determined[j] &&
                         (j >= layout->dense || fit->status[j] == COEFFICIENT_ESTIMATED);
    bool any = has_numeric_mark(layout, fit->shrunk, fit->fitted_with_levels);
    memset(fit->shrunk, 0, layout->dense * sizeof *fit->shrunk);
    return any;
}

typedef struct {
    size_t levels;        // that have rows
    double concentration; // the sum of the squares of its levels' outcomes
} Grain;

static Grain grain_of(const LevelTally *tally, const Factor *factor)
{
    Grain grain = {0};
    for (size_t level = 0; level < factor->levels; level++) {
        size_t column = factor->column[level];
        grain.levels += level_tally_frequency(tally, column) > 0;
        for (size_t outcome = 0; outcome < level_tally_outcome_count(tally); outcome++)
            grain.concentration += pow(level_tally_outcome(tally, outcome, column), 2);
    }
    return grain;
}

// Where the levels are equally many the data decide, so that a*b and b*a are one model.
static bool is_coarser(Grain a, Grain b)
{
    const double rounding = 1e-9;
    return a.levels != b.levels ? a.levels < b.levels
                                : a.concentration > b.concentration * (1 + rounding);
}

static size_t coarsest_category(const LevelTally *tally, const bool *included)
{
    const RowLayout *layout = tally->problem->layout;
    size_t coarsest = 0;
    Grain best = {SIZE_MAX, 0};
    for (size_t category = 0; category < layout->categories; category++) {
        Grain grain = grain_of(tally, &layout->factors[category]);
        if (!included[category] && is_coarser(grain, best)) {
            coarsest = category;
            best = grain;
        }
    }
    return coarsest;
}

// Fits the model of the numeric columns and the included categories, under the prior so far, and
// shrinks the category towards it.
static bool shrink_category(Shrinking *shrinking, size_t category, const bool *included,
                            Error *error)
{
    Subproblem part;
    Newton newton;
    Fit fit;
    subproblem_of_categories(&part, shrinking->newton->problem, included);
    bool ok = newton_open(&newton, &part.problem, &fit, error);
    if (ok && shrinking->simpler) {
        double *start = NEW(double, newton.size);
        NewtonJob job = {start, level_prior_for_newton(&shrinking->prior)};
        ok = newton_imitate(&newton, shrinking->simpler, NULL, start, error) &&
             newton_run(&newton, &job, error);
        free(start);
    } else if (ok) {
        ok = newton_run_from_guess(&newton, &(NewtonJob){0}, error);
    }
    if (ok && newton.unbounded) {
        memcpy(shrinking->fit->separating, newton.unbounded, fit.width * sizeof *newton.unbounded);
        ok = fail_as_separated(&part.problem, error);
    }
    ok = ok && level_prior_add(&shrinking->prior, shrinking->tally, category, &newton, error);
    free(shrinking->simpler);
    shrinking->simpler = COPY_OF(newton.b, newton.size);
    newton_close(&newton);
    fit_free(&fit);
    subproblem_free(&part);
    return ok;
}

// Each category is shrunk towards the model of the coarser ones: a cell towards its row and column,
// and a well towards its field.
static bool make_prior(Shrinking *shrinking, Error *error)
{
    const RowLayout *layout = shrinking->newton->problem->layout;
    bool *included = NEW(bool, layout->categories), ok = true;
    for (size_t done = 0; ok && done < layout->categories; done++) {
        size_t category = coarsest_category(shrinking->tally, included);
        if (shrinking->fit->shrunk[layout->factors[category].column[0]])
            ok = shrink_category(shrinking, category, included, error);
        included[category] = true;
    }
    free(included);
    return ok && (shrinking->simpler || fail_as_separated(shrinking->newton->problem, error));
}

// The weaker the prior, the nearer the fit is to the limit, which is better than the null model.
static bool fit_levels(Shrinking *shrinking, double null_loss, Error *error)
{
    enum { MOST_WEAKENINGS = 20 };
    Newton *newton = shrinking->newton;
    const Limit *limit = &shrinking->limit;
    double *start = NEW(double, newton->size);
    for (size_t i = 0; limit->fit.estimate && i < newton->size; i++)
        if (limit->determined[i % limit->fit.width])
            start[i] = limit->fit.estimate[i];
    NewtonJob job = {start, level_prior_for_newton(&shrinking->prior), .fixed = limit->determined,
                     .is_reported = true};
    bool ok = newton_imitate(newton, shrinking->simpler, job.fixed, start, error) &&
              newton_run(newton, &job, error);
    job.start = newton->b;
    for (size_t times = 0; ok && newton->pass.loss.hi > null_loss && times < MOST_WEAKENINGS;
         times++) {
        shrinking->prior.strength /= 2;
        ok = newton_run(newton, &job, error);
    }
    free(start);
    return ok;
}

static bool find_errors(Shrinking *shrinking, Error *error)
{
    Newton *newton = shrinking->newton;
    const Problem *problem = newton->problem;
    Limit *limit = &shrinking->limit;
    HeldTerms held = {limit->determined, &limit->fit, limit->unit_weight};
    if (!errors_choose(problem, shrinking->fit))
        return true;
    if (problem->layout->absorbs) {
        held_terms_take_errors(&held, shrinking->fit);
        return true;
    }
    // The residuals of a pure level are near 0, and would make any robust error look small.
    const Cholesky *factor = newton->hessian.factor;
    if (!errors_find(problem, factor, &shrinking->prior.information, shrinking->fit, error))
        return false;
    held_terms_add_errors(&held, problem, pass_matrix(&newton->pass), factor, shrinking->fit);
    return true;
}

// Unless `may_hold`, the first stage is left out, and every term is fitted with the levels.
static bool fit_in_stages(Newton *newton, const LevelTally *tally, double null_loss, bool may_hold,
                          Fit *fit, Error *error)
{
    const Problem *problem = newton->problem;
    bool *pure = find_pure_levels(tally), has_pure_level = pure != NULL, ok = true;
    free(pure);
    // If no level is pure and a numeric column is at fault, the caller tries Firth's fit.
    if (!has_pure_level && has_numeric_mark(problem->layout, fit->separating, NULL))
        return fail_as_separated(problem, error);

    Shrinking shrinking = {newton, tally, fit};
    level_prior_init(&shrinking.prior, problem);
    if (may_hold)
        ok = limit_find(&shrinking.limit, problem, fit, tally, error);
    else
        shrinking.limit.determined = NEW(bool, fit->width);
    bool has_free_number = ok && mark_shrunk_terms(&shrinking);
    if (has_free_number && may_hold && !has_pure_level)
        ok = fail_as_separated(problem, error);
    ok = ok && make_prior(&shrinking, error) && fit_levels(&shrinking, null_loss, error);
    if (ok) {
        fit->kind = FIT_SHRUNK_LEVELS;
        fit->has_held_terms = shrinking.limit.fit.estimate != NULL;
        fit->iterative = true;
        fit->iterations = shrinking.limit.fit.iterations + newton->iterations;
        newton->hessian.methods->set_estimates(&newton->hessian, newton->b, fit);
        ok = find_errors(&shrinking, error);
    } else {
        free(fit->shrunk);
        free(fit->fitted_with_levels);
        fit->shrunk = fit->fitted_with_levels = NULL;
    }
    free(shrinking.simpler);
    level_prior_free(&shrinking.prior);
    limit_free(&shrinking.limit);
    return ok;
}

// Whether a fit failed for want of a maximum within reach, and not at the user's limit on steps.
static bool has_strayed(const Problem *problem, const Error *error)
{
    return !problem->method.iterations &&
           (error->reason == REASON_NOT_CONVERGED || error->reason == REASON_LEVELS_UNLINKED);
}

bool pure_levels_fit(Newton *newton, const LevelTally *tally, double null_loss, Fit *fit,
                     Error *error)
{
    // The few rows that are left may put a term so far out that the rest cannot be fitted to it.
    const Problem *problem = newton->problem;
    bool ok = fit_in_stages(newton, tally, null_loss, true, fit, error);
    if (!ok && has_strayed(problem, error))
        ok = fit_in_stages(newton, tally, null_loss, false, fit, error);
    return ok || (has_strayed(problem, error) && fail_as_separated(problem, error));
}
