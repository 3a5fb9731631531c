// The rows of a level with one outcome are left out, as in fixest. Rows that are separated in any
// other way stay, and Newton's method runs on until they no longer count.
#include "solve/limit.h"

#include "base/memory.h"
#include "fit/subproblem.h"
#include "solve/start.h"

typedef struct {
    const Problem *problem;
    const Fit *whole;
    bool *determined;
    LevelTally left; // of the rows that are left
    Subproblem part;
} Search;

static bool factor_is_determined(const Search *search, const Factor *factor)
{
    return search->determined[factor->column[0]];
}

// Every term starts as determined. To release one is to clear that mark.
// A factor's coefficients are measured from a level of its own, which the bias or the partner of
// its slopes stands for. So those go with it, and so does the category of its slopes.
static void release_factor(Search *search, const Factor *factor)
{
    for (size_t level = 0; level < factor->levels; level++)
        search->determined[factor->column[level]] = false;
    search->determined[factor->partner] = false;
    if (factor->partner != BIAS_COLUMN)
        release_factor(search, &search->problem->layout->factors[factor->category]);
}

// Releases the factors that have a marked column, and the marked dense columns. Returns whether any
// such factor had been determined.
static bool release_terms(Search *search, const bool *marked)
{
    const RowLayout *layout = search->problem->layout;
    bool any = false;
    for (size_t j = 0; j < layout->dense; j++)
        if (marked[j])
            search->determined[j] = false;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->factor_count;
         factor++) {
        for (size_t level = 0; level < factor->levels; level++) {
            if (marked[factor->column[level]] && factor_is_determined(search, factor)) {
                release_factor(search, factor);
                any = true;
            }
        }
    }
    return any;
}

static bool is_anything_determined(const Search *search)
{
    for (size_t j = 0; j < search->whole->width; j++)
        if (search->determined[j] && search->whole->status[j] == COEFFICIENT_ESTIMATED)
            return true;
    return false;
}

static bool has_one_outcome(const LevelTally *tally, size_t column)
{
    return level_tally_variety(tally, column) == 1;
}

static bool level_is_left(const Search *search, const Factor *factor, size_t level)
{
    const Factor *category = &search->problem->layout->factors[factor->category];
    return level_tally_frequency(&search->left, category->column[level]) > 0;
}

// Those with a level that is pure, at first or once others have gone, or that has gone itself.
static void release_pure_factors(Search *search, const LevelTally *tally)
{
    const RowLayout *layout = search->problem->layout;
    bool *marked = NEW(bool, layout->columns);
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->factor_count;
         factor++) {
        for (size_t level = 0; level < factor->levels; level++) {
            size_t column = layout->factors[factor->category].column[level];
            bool has_gone = level_tally_frequency(tally, column) > 0 &&
                            level_tally_frequency(&search->left, column) == 0;
            if (has_gone ||
                (factor->partner == BIAS_COLUMN && level_is_pure(&search->left, column)))
                marked[factor->column[level]] = true;
        }
    }
    release_terms(search, marked);
    free(marked);
}

// A released factor is to move freely, so the terms that explain its references and its aliased
// levels must be released too, as a and b are by a*b. To find them, those levels are listed as
// aliased. But a single reference needs only the partner, and if it has gone another level will do.
static void place_released_levels(const Search *search, const Factor *factor,
                                  CoefficientStatus *status)
{
    size_t references = 0, aliased = 0, references_left = 0, first_left = BIAS_COLUMN;
    for (size_t level = 0; level < factor->levels; level++) {
        size_t column = factor->column[level];
        references += status[column] == COEFFICIENT_REFERENCE;
        aliased += status[column] == COEFFICIENT_ALIASED;
        if (!level_is_left(search, factor, level))
            status[column] = COEFFICIENT_ABSENT;
        else if (first_left == BIAS_COLUMN)
            first_left = column;
        references_left += status[column] == COEFFICIENT_REFERENCE;
    }
    if (references == 1 && !aliased && !references_left)
        status[first_left] = COEFFICIENT_REFERENCE;
    for (size_t level = 0; references > 1 && !factor->absorbed && level < factor->levels; level++)
        if (status[factor->column[level]] == COEFFICIENT_REFERENCE)
            status[factor->column[level]] = COEFFICIENT_ALIASED;
}

static bool is_level(const RowLayout *layout, size_t column)
{
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            if (factor->column[level] == column)
                return true;
    return false;
}

static void list_columns(Search *search)
{
    const Problem *problem = search->problem;
    const RowLayout *layout = problem->layout;
    CoefficientStatus *status = COPY_OF(search->whole->status, layout->columns);
    for (size_t i = 0; i < problem->reference_count; i++)
        status[problem->references[i]] = COEFFICIENT_REFERENCE;
    // An aliased slope is left out. An aliased level stays, since its category is not determined.
    for (size_t j = 0; j < layout->columns; j++)
        if (status[j] == COEFFICIENT_ALIASED && search->determined[j] && !is_level(layout, j))
            status[j] = COEFFICIENT_ABSENT;
    for (size_t f = 0; f < layout->factor_count; f++)
        if (!factor_is_determined(search, &layout->factors[f]))
            place_released_levels(search, &layout->factors[f], status);
    subproblem_list_columns(&search->part, problem, status);
    free(status);
}

// Whether a direction changes some of the factor's levels by more than others.
static bool tells_levels_apart(const Search *search, const Factor *factor, const double *direction,
                               double tolerance)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t level = 0; level < factor->levels; level++) {
        if (!level_is_left(search, factor, level))
            continue;
        least = fmin(least, direction[factor->column[level]]);
        most = fmax(most, direction[factor->column[level]]);
    }
    return (most - least) * sums_root_mean_square(&search->part.sums, factor->partner) > tolerance;
}

// A column that is aliased on these rows has no estimate, and those that explain it have one only
// by its absence. Returns whether a factor was released.
static bool release_aliased_terms(Search *search, const Fit *fit)
{
    const RowLayout *layout = search->problem->layout;
    const AliasTest *test = &fit->aliases;
    if (!test->direction)
        return false;
    bool *marked = NEW(bool, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        marked[j] = fit->status[j] == COEFFICIENT_ALIASED;
    for (size_t j = 0; j < layout->dense; j++)
        if (fabs(test->direction[j]) * sums_deviation(&search->part.sums, j) > test->tolerance)
            marked[j] = true;
    for (size_t f = 0; f < layout->factor_count; f++)
        if (tells_levels_apart(search, &layout->factors[f], test->direction, test->tolerance))
            marked[layout->factors[f].column[0]] = true;
    bool any = release_terms(search, marked);
    free(marked);
    return any;
}

// A coefficient that only separated rows bear on has all but lost its information. Absorbed levels
// have no variances, but show it by their steps. Returns whether a factor was released.
static bool release_unbounded_terms(Search *search, const Newton *newton,
                                    const double *plain_variances)
{
    const double least_curvature = 1e-6; // of the usual; separated rows are left with under 1e-8
    const double least_drift = 0.01;     // they move by 1 in each step, and the others by 1e-8
    const RowLayout *layout = search->problem->layout;
    const Problem *part = &search->part.problem;
    double usual = unit_curvature(part) / sums_unit_weight(part->sums);
    double *variances = hessian_variances(&newton->hessian);
    bool *marked = NEW(bool, layout->columns);
    for (size_t j = 0; j < layout->columns; j++)
        marked[j] = variances[j] * usual * least_curvature > plain_variances[j];
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++)
        if (factor->absorbed && tells_levels_apart(search, factor, newton->direction, least_drift))
            marked[factor->column[0]] = true;
    bool any = release_terms(search, marked);
    free(marked);
    free(variances);
    return any;
}

// Sets `again` if a factor was released, since that changes the columns to be tested.
static bool fit_rows_left(Search *search, Fit *fit, bool *again, Error *error)
{
    list_columns(search);
    Newton newton;
    bool ok = newton_open(&newton, &search->part.problem, fit, error);
    *again = ok && release_aliased_terms(search, fit);
    if (ok && !*again && is_anything_determined(search)) {
        double *plain_variances = hessian_variances(&newton.hessian);
        ok = newton_run_from_guess(&newton, &(NewtonJob){.goal = GOAL_LIMIT}, error);
        *again =
            ok && newton.unbounded && release_unbounded_terms(search, &newton, plain_variances);
        if (ok && !*again && is_anything_determined(search))
            ok = newton_finish(&newton, fit, error);
        free(plain_variances);
    }
    newton_close(&newton);
    return ok;
}

static bool search_for_limit(Search *search, const LevelTally *tally, Limit *limit, Error *error)
{
    level_tally_copy(&search->left, tally);
    release_pure_factors(search, tally);
    if (!is_anything_determined(search))
        return true;
    if (!level_tally_leave_out(&search->left, has_one_outcome, error))
        return false;
    release_pure_factors(search, tally);
    if (level_tally_frequency(&search->left, BIAS_COLUMN) == 0) {
        memset(search->determined, 0, search->whole->width * sizeof *search->determined);
        return true;
    }
    if (!subproblem_of_rows(&search->part, search->problem, &search->left, error))
        return false;
    limit->unit_weight = sums_unit_weight(&search->part.sums);
    for (bool again = true; again && is_anything_determined(search);) {
        fit_free(&limit->fit);
        if (!fit_rows_left(search, &limit->fit, &again, error))
            return false;
    }
    return true;
}

bool limit_find(Limit *limit, const Problem *problem, const Fit *whole, const LevelTally *tally,
                Error *error)
{
    *limit = (Limit){.determined = NEW(bool, whole->width)};
    Search search = {problem, whole, limit->determined};
    for (size_t j = BIAS_COLUMN + 1; j < whole->width; j++)
        limit->determined[j] = true;
    if (!problem->has_bias) // the first category stands in for it
        release_factor(&search, &problem->layout->factors[0]);
    bool ok = search_for_limit(&search, tally, limit, error);
    if (!is_anything_determined(&search))
        fit_free(&limit->fit);
    subproblem_free(&search.part);
    level_tally_free(&search.left);
    return ok;
}

void limit_free(Limit *limit)
{
    free(limit->determined);
    fit_free(&limit->fit);
}
