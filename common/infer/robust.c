// The meat is always a sum of outer products, and so is summed as X'WX is, and stays positive:
// of the rows' scores for HC, of each group's total for clusters, and for Newey and West's
// weights of the totals in a window that slides over the rows.
#include "infer/robust.h"

#include "infer/score_totals.h"

// A robust error this far below the classical one is rounding: the true one is 0, since the scores
// cancel within each cluster by the fit's own equations. Doubles leave 1e-16 of it, times the root
// of the condition.
static const double vanishing_ratio = 1e-7;

static bool fail_for_want_of_rows(Error *error)
{
    return fail(
        error,
        "robust errors need more rows than coefficients, and clustered ones two groups or more");
}

typedef struct {
    const Problem *problem;
    const Cholesky *factor;
    const Shrinkage *shrinkage;
    size_t size; // the coefficients, and the priors' centres
} Bread;

// `factor` multiplies the meat.
static void set_errors(const Bread *bread, Triangle *meat, double factor, Fit *fit)
{
    shrinkage_add_hessian(bread->shrinkage, coefficient_count(bread->problem),
                          sums_unit_weight(bread->problem->sums) / factor, meat);
    root_of_sandwich(&fit->root, bread->size, bread->factor, meat, sqrt(factor));
    fit_find_standard_errors(fit);
}

static bool find_by_rows(Passes *passes, const Bread *bread, Fit *fit, Error *error)
{
    double factor = 1;
    CovarianceRoot inverse = {0};
    Query query = {.b = fit->estimate, .matrix = MATRIX_SCORES, .exact = true};
    if (fit->errors == ERRORS_HC3) {
        root_of_inverse(&inverse, bread->size, bread->factor, 1);
        query.inverse = &inverse;
    } else if (fit->df_residual > 0) {
        factor = sums_frequency(passes->problem->sums) / fit->df_residual;
    } else {
        return fail_for_want_of_rows(error);
    }

    Pass pass = {0};
    bool ok = passes_run(passes, &query, &pass, error);
    if (ok && pass.decisive_rows)
        ok = fail(error, "HC3 errors are undefined here, since a row alone decides a coefficient\n"
                         "Use --errors hc1, or merge levels that have one row.");
    if (ok)
        set_errors(bread, pass_matrix(&pass), factor, fit);
    pass_free(&pass);
    root_free(&inverse);
    return ok;
}

static bool find_by_windows(const Problem *problem, const Bread *bread, Fit *fit, Error *error)
{
    size_t lags = problem->method.lags;
    if (lags >= sums_rows(problem->sums))
        return fail(error, "hac:%zu needs more rows than lags", lags);
    Triangle meat = {0};
    bool ok = sum_window_scores(problem, fit->estimate, &meat, error);
    if (ok)
        set_errors(bread, &meat, 1 / (double)(lags + 1), fit);
    triangle_free(&meat);
    return ok;
}

// The variance of a row's residual, for each unit of its weight, or near enough.
static double noise_of(const Problem *problem, const Fit *fit)
{
    if (problem->layout->family->is_least_squares)
        return fit->sigma * fit->sigma;
    return sums_unit_weight(problem->sums);
}

// The scores of a column that lies within one cluster add up to 0 there, whatever its noise.
static bool has_no_scores(const Problem *problem, const Fit *fit, const Triangle *meat,
                          size_t number)
{
    size_t column = number % fit->width;
    double expected = noise_of(problem, fit) * sums_product(problem->sums, column, column).hi;
    return triangle_at(meat, number, number)->hi < vanishing_ratio * vanishing_ratio * expected;
}

// Every other level is measured from the reference, and the bias or the slope is its own.
static void blank_if_reference_has_no_scores(const Problem *problem, Fit *fit, const Triangle *meat,
                                             const Factor *factor, size_t first)
{
    for (size_t level = 0; level < factor->levels; level++) {
        size_t number = first + factor->column[level];
        if (fit->status[number] != COEFFICIENT_REFERENCE ||
            !has_no_scores(problem, fit, meat, number))
            continue;
        fit->std_error[first + factor->partner] = NAN;
        for (size_t other = 0; other < factor->levels; other++)
            fit->std_error[first + factor->column[other]] = NAN;
    }
}

static void blank_undetermined_errors(const Problem *problem, const Bread *bread,
                                      const Triangle *meat, Fit *fit)
{
    CovarianceRoot classical = {0};
    root_of_inverse(&classical, bread->size, bread->factor, sqrt(noise_of(problem, fit)));
    for (size_t number = 0; number < coefficient_count(problem); number++) {
        if (fit->status[number] != COEFFICIENT_ESTIMATED)
            continue;
        bool vanishes =
            fit->std_error[number] < vanishing_ratio * root_standard_error(&classical, number);
        if (vanishes || has_no_scores(problem, fit, meat, number))
            fit->std_error[number] = NAN;
    }
    root_free(&classical);

    const RowLayout *layout = problem->layout;
    for (size_t e = 0; e < fit->equations; e++)
        for (size_t f = 0; f < layout->factor_count; f++)
            blank_if_reference_has_no_scores(problem, fit, meat, &layout->factors[f],
                                             e * fit->width);
}

static bool find_by_clusters(const Problem *problem, const Bread *bread, Fit *fit, Error *error)
{
    Triangle meat = {0};
    bool ok = sum_cluster_scores(problem, fit->estimate, &meat, &fit->clusters, error);
    if (ok && fit->clusters < 2)
        ok = fail_for_want_of_rows(error);
    if (ok) {
        double clusters = (double)fit->clusters, factor = clusters / (clusters - 1);
        if (problem->layout->family->is_least_squares)
            factor *= (sums_frequency(problem->sums) - 1) / fit->df_residual;
        set_errors(bread, &meat, factor, fit);
        blank_undetermined_errors(problem, bread, &meat, fit);
    }
    triangle_free(&meat);
    return ok;
}

static void keep_bread(const Problem *problem, const Bread *bread, Fit *fit)
{
    double unit = has_sampling_weights(problem) ? sums_unit_weight(problem->sums) : 1;
    root_of_inverse(&fit->bread, bread->size, bread->factor, sqrt(unit));
    const double *by_class = problem->data.class_weight;
    for (size_t place = 0; place < problem->class_count; place++)
        fit->weight_factors[place] = (by_class ? by_class[problem->classes[place]] : 1) / unit;
}

bool robust_errors(Passes *passes, const Cholesky *factor, const Shrinkage *shrinkage, Fit *fit,
                   Error *error)
{
    const Problem *problem = passes->problem;
    Bread bread = {problem, factor, shrinkage, coefficient_count(problem) + shrinkage->count};
    if (problem->class_count <= 2)
        keep_bread(problem, &bread, fit);
    switch (fit->errors) {
    case ERRORS_CLUSTER: return find_by_clusters(problem, &bread, fit, error);
    case ERRORS_HAC: return find_by_windows(problem, &bread, fit, error);
    default: return find_by_rows(passes, &bread, fit, error);
    }
}
