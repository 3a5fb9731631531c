#include "resample/scoring.h"

static bool lacks_level(const Problem *problem, size_t column)
{
    return sums_product(problem->sums, column, BIAS_COLUMN).hi == 0;
}

static bool lacks_any_level(const Problem *problem, const Factor *factor)
{
    for (size_t level = 0; level < factor->levels; level++)
        if (lacks_level(problem, factor->column[level]))
            return true;
    return false;
}

bool scoring_lacks_levels(const Problem *problem)
{
    for (size_t category = 0; category < problem->layout->categories; category++)
        if (lacks_any_level(problem, &problem->layout->factors[category]))
            return true;
    return false;
}

static void skip_unseen_levels(const Problem *problem, const Rows *rows, double *weights)
{
    for (size_t category = 0; category < problem->layout->categories; category++) {
        const Factor *factor = &problem->layout->factors[category];
        if (factor->levels < rows->count && !lacks_any_level(problem, factor))
            continue;
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++)
            if (lacks_level(problem, factor->column[codes[row]]))
                weights[row] = 0;
    }
}

static bool lacks_any_class(const Problem *problem, const Rows *rows)
{
    Extent codes = EMPTY_EXTENT;
    kernels->extent_above(rows->target, rows->count, -INFINITY, &codes);
    for (int code = 0; code <= codes.most; code++)
        if (sums_class(problem->sums, (size_t)code).weight.hi == 0)
            return true;
    return false;
}

void scoring_weights(const Problem *problem, const Rows *rows, double *out)
{
    memcpy(out, rows->frequency, rows->stride * sizeof *out);
    if (problem->layout->has_trials)
        for (size_t row = 0; row < rows->count; row++)
            out[row] *= rows->trials[row];
    skip_unseen_levels(problem, rows, out);
    if (!layout_has_labels(problem->layout) || !lacks_any_class(problem, rows))
        return;
    for (size_t row = 0; row < rows->count; row++)
        if (sums_class(problem->sums, (size_t)(int)rows->target[row]).weight.hi == 0)
            out[row] = 0;
}

static void keep_scored_rows(const void *context, FoldRows *own, Visit *visit)
{
    const Problem *const *problems = context;
    const RowLayout *layout = problems[own->fold]->layout;
    size_t stride = own->rows.stride, count = 0;
    double *weights =
        scratch_aligned(&visit->scratch, stride * (sizeof(double) + sizeof(uint32_t)));
    uint32_t *kept = (uint32_t *)(weights + stride);
    scoring_weights(problems[own->fold], &own->rows, weights);
    for (size_t row = 0; row < own->rows.count; row++)
        if (weights[row] > 0)
            kept[count++] = (uint32_t)row;

    Buffer memory = {0};
    own->rows = rows_select(layout, &own->rows, kept, count, &memory);
    buffer_free(&own->memory);
    own->memory = memory;
    if (layout->weighted)
        memcpy(own->rows.weight, own->rows.frequency, count * sizeof(double));
}

bool scoring_sums(FoldSums *sums, const Folds *folds, const Dataset *dataset,
                  const Problem *const *problems, Error *error)
{
    return fold_sums_make_adjusted(sums, folds, dataset, (FoldAdjuster){keep_scored_rows, problems},
                                   error);
}
