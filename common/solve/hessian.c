#include "solve/hessian.h"

#include "base/memory.h"

bool hessian_open(Hessian *hessian, const Problem *problem, Fit *fit, Error *error)
{
    *hessian = (Hessian){&dense_hessian, problem};
    if (problem->layout->absorbs)
        hessian->methods = &absorbed_hessian;
    if (problem->layout->is_wide)
        hessian->methods = &wide_hessian;
    if (!hessian->methods->open(hessian, fit, error))
        return false;
    fit->df_residual = sums_frequency(problem->sums) - (double)fit->rank;
    return true;
}

void hessian_close(Hessian *hessian)
{
    selection_free(&hessian->selection);
    cholesky_free(&hessian->dense_factor);
    absorption_free(&hessian->absorption);
    free(hessian->reduced);
    row_system_free(&hessian->rows);
    dual_free(&hessian->dual);
    *hessian = (Hessian){0};
}

double *hessian_variances(const Hessian *hessian)
{
    const Cholesky *factor = hessian->factor;
    size_t width = hessian->problem->layout->columns;
    double *by_place = NEW(double, factor->count), *variances = NEW(double, width);
    for (size_t i = 0; i < factor->count; i++) {
        const SkylineRow *row = &factor->inverse[i];
        for (size_t j = row->first; j <= i; j++)
            by_place[j] += row->cells[j - row->first].hi * row->cells[j - row->first].hi;
    }
    for (size_t i = 0; i < factor->count; i++) {
        size_t row = factor->index[i];
        size_t column = (hessian->columns ? hessian->columns[row] : row) % width;
        variances[column] = fmax(variances[column], by_place[i]);
    }
    free(by_place);
    return variances;
}

bool has_large_offset(const Sums *sums, size_t column)
{
    double deviation = sums_deviation(sums, column);
    return deviation > 0 && pow(sums_mean(sums, column) / deviation, 2) > ILL_CONDITIONED;
}
