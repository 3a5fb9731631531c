#include "solve/limit.h"

#include "base/memory.h"
#include "fit/omit.h"

typedef struct {
    const Problem *whole;
    const Fit *fit;
    bool *wanted; // for each column: whether it may yet be held
    bool *omitted;
    Omission omission;
    LevelClasses tally; // of the rows that are left
    Sums sums;
    size_t *columns, *references;
} Search;

static void release_factor(bool *wanted, const Factor *factor)
{
    wanted[factor->partner] = false;
    for (size_t level = 0; level < factor->levels; level++)
        wanted[factor->column[level]] = false;
}

// Held levels pass their errors on, so their covariance is kept whole, and grows by the square.
static bool is_too_large_to_hold(const Factor *factor)
{
    enum { MOST_HELD_LEVELS = 500 };
    return factor->absorbed || factor->levels > MOST_HELD_LEVELS;
}

// All but the bias or its stand-in, and the factors that are shrunk or large. The caller frees it.
static bool *mark_other_terms(const Problem *problem, const Shrinkage *shrinkage, const Fit *fit)
{
    const RowLayout *layout = problem->layout;
    bool *others = NEW(bool, fit->width);
    for (size_t j = BIAS_COLUMN + 1; j < fit->width; j++)
        others[j] = fit->status[j] == COEFFICIENT_ESTIMATED;
    if (!problem->has_bias)
        release_factor(others, &layout->factors[0]);
    for (size_t category = 0; category < layout->categories; category++)
        if (is_too_large_to_hold(&layout->factors[category]))
            release_factor(others, &layout->factors[category]);
    for (size_t i = 0; i < shrinkage->count; i++)
        release_factor(others, shrinkage->priors[i].factor);
    return others;
}

static bool is_any_marked(const bool *marks, size_t count)
{
    for (size_t j = 0; j < count; j++)
        if (marks[j])
            return true;
    return false;
}

// Returns whether there were any.
static bool omit_pure_levels(Search *search, const LevelClasses *tally)
{
    const RowLayout *layout = search->whole->layout;
    bool any = false;
    for (size_t category = 0; category < layout->categories; category++) {
        const Factor *factor = &layout->factors[category];
        for (size_t level = 0; level < factor->levels; level++) {
            if (level_is_pure(tally, factor->column[level])) {
                search->omitted[factor->column[level]] = true;
                any = true;
            }
        }
    }
    return any;
}

// Leaving out one category's pure levels can make another's pure.
static bool omit_until_mixed(Search *search, const LevelClasses *whole_tally, Error *error)
{
    omit_pure_levels(search, whole_tally);
    do {
        if (!level_classes_count(&search->tally, &search->omission.problem, error))
            return false;
    } while (omit_pure_levels(search, &search->tally));
    return true;
}

static bool level_is_left(const Search *search, const Factor *factor, size_t level)
{
    const Factor *category = &search->whole->layout->factors[factor->category];
    return level_has_rows(&search->tally, category->column[level]);
}

// If the reference has gone, a level that is left takes its place. Not so where some are aliased,
// which are references too: the test of rank must then find what has been lost.
static void place_levels(Search *search, const Factor *factor, CoefficientStatus *status)
{
    bool has_lost_reference = false, has_aliases = false;
    size_t heir = BIAS_COLUMN;
    for (size_t level = 0; level < factor->levels; level++) {
        size_t column = factor->column[level];
        has_aliases = has_aliases || status[column] == COEFFICIENT_ALIASED;
        if (!level_is_left(search, factor, level)) {
            has_lost_reference = has_lost_reference || status[column] == COEFFICIENT_REFERENCE;
            status[column] = COEFFICIENT_ABSENT;
        } else if (heir == BIAS_COLUMN) {
            heir = column;
        }
    }
    if (has_lost_reference && !has_aliases && status[factor->partner] == COEFFICIENT_ESTIMATED) {
        status[heir] = COEFFICIENT_REFERENCE;
        release_factor(search->wanted, factor);
    }
}

static void list_columns(Search *search, Problem *problem)
{
    const Problem *whole = search->whole;
    size_t width = search->fit->width;
    CoefficientStatus *status = COPY_OF(search->fit->status, width);
    for (size_t i = 0; i < whole->reference_count; i++)
        status[whole->references[i]] = COEFFICIENT_REFERENCE;
    for (size_t f = 0; f < whole->layout->factor_count; f++)
        place_levels(search, &whole->layout->factors[f], status);

    problem->count = problem->reference_count = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (status[whole->columns[i]] == COEFFICIENT_ESTIMATED)
            APPEND(search->columns, problem->count, whole->columns[i]);
    for (size_t j = 0; j < width; j++)
        if (status[j] == COEFFICIENT_REFERENCE)
            APPEND(search->references, problem->reference_count, j);
    problem->columns = search->columns;
    problem->references = search->references;
    free(status);
}

// A column that helps to explain an aliased one has an estimate only by that one's absence.
static bool is_determined(const Search *search, const Fit *fit, size_t column)
{
    if (fit->status[column] != COEFFICIENT_ESTIMATED)
        return false;
    const AliasTest *aliases = &fit->aliases;
    return !aliases->direction ||
           fabs(aliases->direction[column]) * sums_deviation(&search->sums, column) <=
               aliases->tolerance;
}

// The levels that were left out start at the mean of the rest.
static void start_omitted_levels(const Search *search, const Factor *factor, double *start)
{
    double total = 0;
    size_t left = 0;
    for (size_t level = 0; level < factor->levels; level++) {
        if (level_is_left(search, factor, level)) {
            total += start[factor->column[level]];
            left++;
        }
    }
    for (size_t level = 0; level < factor->levels; level++) {
        size_t column = factor->column[level];
        if (!level_is_left(search, factor, level) &&
            search->fit->status[column] == COEFFICIENT_ESTIMATED)
            start[column] = total / (double)left;
    }
}

static void hold_determined(const Search *search, Limit *limit)
{
    const RowLayout *layout = search->whole->layout;
    for (size_t j = 0; j < layout->columns; j++)
        if (search->wanted[j] && is_determined(search, &limit->fit, j))
            APPEND(limit->columns, limit->count, j);
    if (!limit->count)
        return;
    limit->held = NEW(bool, layout->columns);
    for (size_t i = 0; i < limit->count; i++)
        limit->held[limit->columns[i]] = true;
    limit->unit_weight = sums_unit_weight(&search->sums);
    limit->start = COPY_OF(limit->fit.estimate, layout->columns);
    for (size_t f = 0; f < layout->factor_count; f++)
        start_omitted_levels(search, &layout->factors[f], limit->start);
}

// It is no failure if no rows are left, or if they have no fit: then nothing is held.
static bool fit_rows_left(Search *search, Fitter *fitter, Limit *limit, Error *error)
{
    const Factor *category = &search->whole->layout->factors[0];
    double class_weights[2] = {0};
    for (size_t level = 0; level < category->levels; level++) {
        class_weights[0] += search->tally.negatives[category->column[level]];
        class_weights[1] += search->tally.positives[category->column[level]];
    }
    if (class_weights[0] == 0)
        return true;
    if (!omission_sums(&search->omission, class_weights, &search->sums, error))
        return false;

    Problem problem = search->omission.problem;
    problem.sums = &search->sums;
    problem.method.refuse_separation = true;
    problem.wanted = search->wanted;
    problem.start = NULL;
    problem.observer = (IterationObserver){0};
    list_columns(search, &problem);
    if (!is_any_marked(search->wanted, search->fit->width))
        return true;
    if (fitter(&problem, &limit->fit, error)) {
        hold_determined(search, limit);
        return true;
    }
    bool failed_at_errors = limit->fit.errors != ERRORS_CLASSICAL;
    return !failed_at_errors && !search->omission.shards_failed;
}

bool limit_find(Limit *limit, const Problem *problem, const Shrinkage *shrinkage, Fitter *fitter,
                Fit *fit, Error *error)
{
    *limit = (Limit){0};
    fit->unheld = mark_other_terms(problem, shrinkage, fit);
    if (!is_any_marked(fit->unheld, fit->width))
        return true;
    Search search = {.whole = problem,
                     .fit = fit,
                     .wanted = COPY_OF(fit->unheld, fit->width),
                     .omitted = NEW(bool, fit->width)};
    omission_init(&search.omission, problem, search.omitted);
    bool ok = omit_until_mixed(&search, &shrinkage->tally, error) &&
              fit_rows_left(&search, fitter, limit, error);
    for (size_t i = 0; i < limit->count; i++)
        fit->unheld[limit->columns[i]] = false;
    fit->has_held_terms = limit->count > 0;

    free(search.wanted);
    free(search.omitted);
    free(search.columns);
    free(search.references);
    level_classes_free(&search.tally);
    sums_free(&search.sums);
    return ok;
}

void limit_free(Limit *limit)
{
    free(limit->held);
    free(limit->columns);
    free(limit->start);
    fit_free(&limit->fit);
    *limit = (Limit){0};
}
