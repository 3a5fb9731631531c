#include "fit/wald.h"

#include "base/memory.h"

// Of the coefficients listed, in that order.
static void find_covariance(const CovarianceRoot *root, const size_t *numbers, size_t count,
                            Triangle *covariance)
{
    double *vectors = NEW(double, (count * root->width));
    for (size_t i = 0; i < count; i++)
        memcpy(vectors + i * root->width, root->shared + numbers[i] * root->width,
               root->width * sizeof *vectors);
    Buffer scratch = {0};
    gram_add_matrix(covariance, &(Matrix){vectors, root->width, count, root->width}, NULL, true,
                    &scratch);
    for (size_t i = 0; i < count; i++) {
        double alone = root->alone[numbers[i]];
        dd_accumulate(triangle_at(covariance, i, i), dd_product(alone, alone));
    }
    buffer_free(&scratch);
    free(vectors);
}

double wald_chi_squared(const Fit *fit, const size_t *numbers, size_t count, double condition)
{
    // A direction that is 0 but for rounding raises the condition by 1e20 or more. Rows that
    // differ in noise raise it by the ratio of their variances.
    const double singular_ratio = 1e12;

    Triangle covariance = {0};
    find_covariance(&fit->root, numbers, count, &covariance);
    size_t *places = NEW(size_t, count);
    DoubleDouble *estimates = NEW(DoubleDouble, 2 * count), *standardised = estimates + count;
    for (size_t i = 0; i < count; i++) {
        places[i] = i;
        estimates[i] = dd(fit->estimate[numbers[i]]);
    }
    Cholesky factor = {0};
    cholesky_factor(&factor, &covariance, NULL, places, count);
    cholesky_forward(&factor, estimates, standardised);
    double statistic = kernels->dd_dot(standardised, standardised, count).hi;
    if (factor.rank < count || factor.condition > singular_ratio * fmax(condition, 1))
        statistic = NAN;

    cholesky_free(&factor);
    triangle_free(&covariance);
    free(estimates);
    free(places);
    return statistic;
}

double wald_test_of_slopes(const Fit *fit, double condition)
{
    size_t *numbers = NEW(size_t, fit->equations * fit->width), count = 0;
    bool all_have_errors = true;
    for (size_t number = 0; number < fit->equations * fit->width; number++) {
        if (fit->status[number] != COEFFICIENT_ESTIMATED || number % fit->width == BIAS_COLUMN)
            continue;
        numbers[count++] = number;
        if (isnan(fit->std_error[number]))
            all_have_errors = false;
    }
    // The clusters' scores add up to 0, so they span one direction fewer than there are of them.
    bool too_few_clusters = fit->clusters && count >= fit->clusters;
    double statistic = NAN;
    if (count && all_have_errors && !too_few_clusters)
        statistic = wald_chi_squared(fit, numbers, count, condition) / (double)count;
    free(numbers);
    return statistic;
}
