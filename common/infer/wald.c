#include "infer/wald.h"

#include "base/memory.h"

static bool can_be_tested(const Fit *fit, const size_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(fit->std_error[numbers[i]]) || !fit_test_root(fit)->alone ||
            (fit->reduced_place && !fit->reduced_place[numbers[i]]))
            return false;
    // The clusters' scores add up to 0, so they span one direction fewer than there are of them.
    return !fit->clusters || count < fit->clusters;
}

double wald_chi_squared(const Fit *fit, const size_t *numbers, size_t count, size_t left_out,
                        double condition)
{
    // A direction that is 0 but for rounding raises the condition by 1e20 or more. Rows that
    // differ in noise raise it by the ratio of their variances.
    const double singular_ratio = 1e12;

    if (count == left_out || !can_be_tested(fit, numbers, count))
        return NAN;
    Triangle covariance = {0};
    size_t *places = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] = fit_test_place(fit, numbers[i]);
    root_covariance(fit_test_root(fit), places, count, &covariance);
    DoubleDouble *estimates = NEW(DoubleDouble, 2 * count), *standardised = estimates + count;
    for (size_t i = 0; i < count; i++) {
        places[i] = i;
        estimates[i] = dd(fit->estimate[numbers[i]]);
    }
    Cholesky factor = {0};
    cholesky_factor(&factor, &covariance, NULL, places, count);
    cholesky_forward(&factor, estimates, standardised);
    const DoubleDouble *tested = standardised + left_out;
    double statistic = kernels->dd_dot(tested, tested, count - left_out).hi;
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
    for (size_t number = 0; number < fit->equations * fit->width; number++)
        if (fit->status[number] == COEFFICIENT_ESTIMATED && number % fit->width != BIAS_COLUMN)
            numbers[count++] = number;
    double statistic = wald_chi_squared(fit, numbers, count, 0, condition) / (double)count;
    free(numbers);
    return statistic;
}
