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

void fit_set_estimates(Fit *fit, const Problem *problem, const double *b)
{
    for (size_t i = 0; i < fit->equations * fit->width; i++) {
        if (fit->status[i] != COEFFICIENT_ESTIMATED)
            continue;
        fit->estimate[i] = b[i] + 0.0; // -0 becomes 0
        if (b[i] == 0 && problem->method.l1 > 0 && i % fit->width != BIAS_COLUMN)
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
