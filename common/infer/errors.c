// The meat of a sandwich is a sum of outer products, and so is summed as X'WX is: of the rows'
// scores for HC, of each cluster's total for clusters, and for Newey and West's weights of the
// totals in a window that slides over the rows.
#include "infer/errors.h"

#include "base/memory.h"
#include "infer/score_totals.h"

bool errors_choose(const Problem *problem, Fit *fit)
{
    const Method *method = &problem->method;
    if (is_penalised(method) || method->without_errors)
        return false;
    fit->errors = method->errors;
    // A fit that leaves no residuals, or only those of separated rows, can have no sandwich of
    // them.
    bool has_residuals = fit->df_residual > 0 && fit->kind != FIT_FIRTH;
    if (fit->errors == ERRORS_HC1 && method->errors_by_default && !has_residuals)
        fit->errors = ERRORS_CLASSICAL;
    if (fit->errors == ERRORS_CLASSICAL && has_sampling_weights(problem))
        fit->errors = has_residuals || problem->layout->absorbs ? ERRORS_HC1 : ERRORS_EXPECTED;
    return true;
}

typedef struct {
    const Problem *problem;
    const Cholesky *bread;
    const EffectiveSample *sample;
    Fit *fit;
    Triangle meat; // with its factor for a small sample
} Sandwich;

static void add_to_meat(Sandwich *sandwich, const Triangle *part, double factor)
{
    triangle_grow(&sandwich->meat, part->size);
    kernels->dd_axpy(dd(factor), part->cells, sandwich->meat.cells, triangle_start(part->size));
}

static bool fail_for_want_of_rows(Error *error)
{
    return fail(
        error,
        "robust errors need more rows than coefficients, and clustered ones two groups or more");
}

static bool sum_by_rows(Sandwich *sandwich, Error *error)
{
    const Fit *fit = sandwich->fit;
    double factor = 1;
    CovarianceRoot inverse = {0};
    Query query = {.b = fit->estimate,
                   .matrix = fit->errors == ERRORS_EXPECTED ? MATRIX_VARIANCES : MATRIX_SCORES,
                   .exact = true,
                   .level_weight = sandwich->sample->tally.level_weight};
    if (fit->errors == ERRORS_HC3) {
        root_of_inverse(&inverse, coefficient_count(sandwich->problem), sandwich->bread, 1);
        query.inverse = &inverse;
    } else if (fit->errors == ERRORS_HC1) {
        if (!(fit->df_residual > 0))
            return fail_for_want_of_rows(error);
        factor = sandwich->sample->rows / fit->df_residual;
    }

    Pass pass = {0};
    bool ok = pass_once(sandwich->problem, &query, &pass, error);
    if (ok && pass.decisive_rows)
        ok = fail_because(error, REASON_DECISIVE_ROW,
                          "HC3 errors are undefined here, since a row alone decides a coefficient");
    if (ok)
        add_to_meat(sandwich, pass_matrix(&pass), factor);
    pass_free(&pass);
    root_free(&inverse);
    return ok;
}

static Scores scores_of(const Sandwich *sandwich)
{
    Scores scores = {sandwich->problem, sandwich->problem->data, sandwich->fit->estimate};
    if (sandwich->sample->tally.level_weight)
        scores.data.level_weight = sandwich->sample->tally.level_weight;
    return scores;
}

static bool sum_by_windows(Sandwich *sandwich, Error *error)
{
    size_t lags = sandwich->problem->method.lags;
    if (lags >= sums_rows(sandwich->problem->sums))
        return fail(error, "hac:%zu needs more rows than lags", lags);
    Triangle part = {0};
    Scores scores = scores_of(sandwich);
    bool ok = sum_window_scores(&scores, &part, error);
    add_to_meat(sandwich, &part, 1 / (double)(lags + 1));
    triangle_free(&part);
    return ok;
}

// Two ways count the rows that share both twice, so their crossing is taken off (Cameron, Gelbach
// and Miller, 2011).
static bool sum_by_clusters(Sandwich *sandwich, Error *error)
{
    enum { CROSSING = 2 };
    const EffectiveSample *sample = sandwich->sample;
    Fit *fit = sandwich->fit;
    double factor = 1, degrees = sample->rows - sample->coefficients + sample->nested_coefficients;
    if (!isnan(fit->sigma) || sample->has_categories)
        factor = (sample->rows - 1) / degrees;
    Scores scores = scores_of(sandwich);
    fit->clusters = SIZE_MAX;
    bool ok = true;
    for (size_t way = 0; ok && way < sandwich->problem->layout->clusterings; way++) {
        Triangle part = {0};
        size_t count;
        ok = sum_cluster_scores(&scores, way, &part, &count, error) &&
             ((count >= 2 && factor > 0 && isfinite(factor)) || fail_for_want_of_rows(error));
        if (ok)
            add_to_meat(sandwich, &part,
                        (way == CROSSING ? -factor : factor) * (double)count / (double)(count - 1));
        fit->clusters = smaller(fit->clusters, count);
        triangle_free(&part);
    }
    return ok;
}

// The variance of a row's residual, for each unit of its weight, or near enough.
static double noise_of(const Sandwich *sandwich)
{
    double sigma = sandwich->fit->sigma;
    return isnan(sigma) ? sums_unit_weight(sandwich->problem->sums) : sigma * sigma;
}

// The scores of a column that lies within one cluster add up to 0 there, by the fit's own
// equations.
static void blank_vanishing_errors(const Sandwich *sandwich)
{
    // Doubles leave 1e-16 of the classical error, times the root of the condition.
    const double vanishing_ratio = 1e-7;
    const Problem *problem = sandwich->problem;
    Fit *fit = sandwich->fit;
    double noise = noise_of(sandwich);
    double unit = isnan(fit->sigma) ? unit_curvature(problem) : noise;
    CovarianceRoot classical = {0};
    root_of_inverse(&classical, coefficient_count(problem), sandwich->bread, sqrt(noise));
    for (size_t number = 0; number < coefficient_count(problem); number++) {
        size_t column = number % fit->width;
        double expected = unit * sums_product(problem->sums, column, column).hi;
        bool has_no_scores = fabs(triangle_at(&sandwich->meat, number, number)->hi) <
                             vanishing_ratio * vanishing_ratio * expected;
        if (has_no_scores ||
            fit->std_error[number] < vanishing_ratio * root_standard_error(&classical, number))
            fit->std_error[number] = NAN;
    }
    root_free(&classical);
}

// Clusters two ways may give a matrix that is no covariance, above all beside a category. Each
// error is still the root of its diagonal, but only the numeric terms can then be tested together.
static void take_difference_of_sandwiches(const Sandwich *sandwich)
{
    const Cholesky *bread = sandwich->bread;
    Fit *fit = sandwich->fit;
    size_t size = coefficient_count(sandwich->problem), count = 0;
    Triangle product = {0};
    sandwich_product(&product, size, bread, &sandwich->meat);
    size_t *numbers = NEW(size_t, bread->count), *places = NEW(size_t, bread->count);
    for (size_t i = 0; i < bread->count; i++) {
        size_t number = bread->index[i];
        fit->std_error[number] = sqrt(triangle_at(&product, number, number)->hi);
        if (number != BIAS_COLUMN && number < sandwich->problem->layout->dense) {
            numbers[count] = number;
            places[count] = count + 1;
            count++;
        }
    }
    if (!root_of_matrix(&fit->root, size, &product, bread->index, bread->index, bread->count) &&
        fit->equations == 1 &&
        root_of_matrix(&fit->reduced_root, count + 1, &product, numbers, places, count)) {
        fit->reduced_place = NEW(size_t, size);
        for (size_t i = 0; i < count; i++)
            fit->reduced_place[numbers[i]] = places[i];
    }
    triangle_free(&product);
    free(numbers);
    free(places);
}

static void keep_bread(const Problem *problem, const Cholesky *bread, Fit *fit)
{
    double unit = has_sampling_weights(problem) ? sums_unit_weight(problem->sums) : 1;
    root_of_inverse(&fit->bread, coefficient_count(problem), bread, sqrt(unit));
    const double *by_class = problem->data.class_weight;
    fit->weight_factors[0] = fit->weight_factors[1] = 1 / unit;
    for (size_t place = 0; by_class && place < problem->class_count; place++)
        fit->weight_factors[place] *= by_class[problem->classes[place]];
}

static bool sum_meat(Sandwich *sandwich, Error *error)
{
    switch (sandwich->fit->errors) {
    case ERRORS_CLUSTER: return sum_by_clusters(sandwich, error);
    case ERRORS_HAC: return sum_by_windows(sandwich, error);
    default: return sum_by_rows(sandwich, error);
    }
}

bool errors_find_for_sample(const Problem *problem, const Cholesky *factor, const Triangle *prior,
                            const EffectiveSample *sample, Fit *fit, Error *error)
{
    size_t size = coefficient_count(problem);
    if (fit->errors == ERRORS_CLASSICAL) {
        root_of_inverse(&fit->root, size, factor, isnan(fit->sigma) ? 1 : fit->sigma);
        fit_find_standard_errors(fit);
        return true;
    }
    if (problem->equations == 1 && fit->errors != ERRORS_EXPECTED)
        keep_bread(problem, factor, fit);
    Sandwich sandwich = {problem, factor, sample, fit};
    bool ok = sum_meat(&sandwich, error);
    if (ok) {
        if (prior)
            add_to_meat(&sandwich, prior, sums_unit_weight(problem->sums));
        if (fit->errors == ERRORS_CLUSTER && problem->layout->clusterings > 1) {
            take_difference_of_sandwiches(&sandwich);
        } else {
            root_of_sandwich(&fit->root, size, factor, &sandwich.meat);
            fit_find_standard_errors(fit);
        }
        if (fit->errors == ERRORS_CLUSTER)
            blank_vanishing_errors(&sandwich);
    }
    triangle_free(&sandwich.meat);
    return ok;
}

bool errors_find(const Problem *problem, const Cholesky *factor, const Triangle *prior, Fit *fit,
                 Error *error)
{
    EffectiveSample sample;
    bool ok = effective_sample_take(&sample, problem, fit, error) &&
              errors_find_for_sample(problem, factor, prior, &sample, fit, error);
    if (ok)
        effective_sample_blank_errors(&sample, problem->layout, fit);
    effective_sample_free(&sample);
    return ok;
}
