#include "fit/fit.h"

#include "base/memory.h"
#include "number/keys.h"

void fit_init(Fit *fit, size_t equations, size_t width)
{
    size_t size = equations * width;
    *fit = (Fit){.equations = equations,
                 .width = width,
                 .status = NEW(CoefficientStatus, size),
                 .estimate = NEW(double, size),
                 .std_error = NEW(double, size),
                 .wald_statistic = NAN,
                 .sigma = NAN,
                 .weight_factors = {1, 1},
                 .converged = true};
    for (size_t i = 0; i < size; i++)
        fit->std_error[i] = NAN;
}

void fit_free(Fit *fit)
{
    free(fit->status);
    free(fit->estimate);
    free(fit->std_error);
    free(fit->separating);
    free(fit->fitted_with_levels);
    free(fit->shrunk);
    free(fit->profile);
    root_free(&fit->root);
    root_free(&fit->bread);
    root_free(&fit->reduced_root);
    free(fit->reduced_place);
    alias_test_free(&fit->aliases);
    *fit = (Fit){0};
}

// Takes their lowest median from those of the listed coefficients that are estimated, and returns
// it.
static double subtract_median(Fit *fit, const uint32_t *numbers, size_t listed)
{
    double *values = NEW(double, listed);
    size_t count = 0;
    for (size_t i = 0; i < listed; i++)
        if (fit->status[numbers[i]] == COEFFICIENT_ESTIMATED)
            values[count++] = fit->estimate[numbers[i]];
    qsort(values, count, sizeof *values, compare_doubles);
    double median = count ? values[(count - 1) / 2] : 0;
    free(values);

    for (size_t i = 0; i < listed; i++)
        if (fit->status[numbers[i]] == COEFFICIENT_ESTIMATED)
            fit->estimate[numbers[i]] -= median;
    return median;
}

// No prediction changes if the same is taken from a column in every class, or from all of a
// category's levels and given to the bias. The lasso's penalty is least where 0 is their median.
// An even number has many medians, of which rounding would pick one: so the lowest is taken.
static void choose_among_lassos(Fit *fit, const Problem *problem)
{
    const RowLayout *layout = problem->layout;
    if (fit->equations > 1) {
        uint32_t *numbers = NEW(uint32_t, fit->equations);
        for (size_t column = BIAS_COLUMN + 1; column < fit->width; column++) {
            for (size_t e = 0; e < fit->equations; e++)
                numbers[e] = (uint32_t)(e * fit->width + column);
            subtract_median(fit, numbers, fit->equations);
        }
        free(numbers);
    } else if (problem->has_bias) {
        for (size_t category = 0; category < layout->categories; category++) {
            const Factor *factor = &layout->factors[category];
            fit->estimate[BIAS_COLUMN] += subtract_median(fit, factor->column, factor->levels);
        }
    }
}

void fit_set_estimates(Fit *fit, const Problem *problem, const double *b)
{
    size_t size = fit->equations * fit->width;
    for (size_t i = 0; i < size; i++)
        if (fit->status[i] == COEFFICIENT_ESTIMATED)
            fit->estimate[i] = b[i] + 0.0; // -0 becomes 0
    if (problem->method.l1 == 0)
        return;

    if (problem->method.l2 == 0)
        choose_among_lassos(fit, problem);
    for (size_t i = 0; i < size; i++) {
        bool is_slope = fit->status[i] == COEFFICIENT_ESTIMATED && i % fit->width != BIAS_COLUMN;
        if (is_slope && fit->estimate[i] == 0)
            fit->status[i] = COEFFICIENT_ZEROED;
    }
}

void fit_find_standard_errors(Fit *fit)
{
    for (size_t i = 0; i < fit->equations * fit->width; i++)
        if (fit->status[i] == COEFFICIENT_ESTIMATED)
            fit->std_error[i] = root_standard_error(&fit->root, i);
}

double fit_test_degrees(const Fit *fit, const Family *family)
{
    if (fit->clusters)
        return (double)fit->clusters - 1;
    return family->is_least_squares ? fit->df_residual : INFINITY;
}

FitKind penalised_kind(const Method *method)
{
    if (method->l1 == 0)
        return FIT_RIDGE;
    return method->l2 == 0 ? FIT_LASSO : FIT_ELASTIC_NET;
}
