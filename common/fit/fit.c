#include "fit/fit.h"

#include "base/memory.h"

void fit_init(Fit *fit, size_t equations, size_t width)
{
    size_t size = equations * width;
    *fit = (Fit){.equations = equations,
                 .width = width,
                 .status = NEW(CoefficientStatus, size),
                 .estimate = NEW(double, size),
                 .std_error = NEW(double, size),
                 .wald_statistic = NAN,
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
    root_free(&fit->root);
    alias_test_free(&fit->aliases);
    *fit = (Fit){0};
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

// What is taken from all of a category's levels and given to the bias changes no prediction, and
// the lasso's penalty is least where 0 is their median. An even number of levels has many medians,
// of which rounding would pick one: so take the lowest.
static void zero_median_level(Fit *fit, const Factor *factor)
{
    double *values = NEW(double, factor->levels);
    size_t count = 0;
    for (size_t level = 0; level < factor->levels; level++)
        if (fit->status[factor->column[level]] == COEFFICIENT_ESTIMATED)
            values[count++] = fit->estimate[factor->column[level]];
    qsort(values, count, sizeof *values, compare_doubles);
    double median = count ? values[(count - 1) / 2] : 0;
    free(values);

    for (size_t level = 0; level < factor->levels; level++)
        if (fit->status[factor->column[level]] == COEFFICIENT_ESTIMATED)
            fit->estimate[factor->column[level]] -= median;
    fit->estimate[BIAS_COLUMN] += median;
}

void fit_set_estimates(Fit *fit, const Problem *problem, const double *b)
{
    size_t size = fit->equations * fit->width;
    for (size_t i = 0; i < size; i++)
        if (fit->status[i] == COEFFICIENT_ESTIMATED)
            fit->estimate[i] = b[i] + 0.0; // -0 becomes 0
    if (problem->method.l1 == 0)
        return;

    if (problem->method.l2 == 0 && problem->has_bias && fit->equations == 1)
        for (size_t category = 0; category < problem->layout->categories; category++)
            zero_median_level(fit, &problem->layout->factors[category]);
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
    return family->has_dispersion ? fit->df_residual : INFINITY;
}

FitKind penalised_kind(const Method *method)
{
    if (method->l1 == 0)
        return FIT_RIDGE;
    return method->l2 == 0 ? FIT_LASSO : FIT_ELASTIC_NET;
}
