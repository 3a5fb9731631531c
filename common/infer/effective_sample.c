#include "infer/effective_sample.h"

#include "base/memory.h"

static bool is_alone(const LevelTally *tally, size_t column)
{
    return level_tally_frequency(tally, column) == 1;
}

// Without weights the sums count each level's rows, and usually spare the pass.
static bool may_have_lone_rows(const Problem *problem)
{
    const RowLayout *layout = problem->layout;
    if (layout->weighted || layout->has_trials || problem->data.class_weight)
        return layout->categories > 0;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            if (sums_product(problem->sums, factor->column[level], BIAS_COLUMN).hi == 1)
                return true;
    return false;
}

static bool has_rows(const EffectiveSample *sample, const Problem *problem, size_t column)
{
    if (sample->tally.problem)
        return level_tally_frequency(&sample->tally, column) > 0;
    return sums_product(problem->sums, column, BIAS_COLUMN).hi > 0;
}

enum { NO_CLUSTER = 0, SEVERAL_CLUSTERS = -1 };

typedef struct {
    const RowLayout *layout;
    size_t clustering;
    int32_t *cluster; // by column: 1 more than the code of the level's only cluster
} Nesting;

static bool note_clusters(void *context, void *state, Error *error)
{
    (void)error;
    const Nesting *nesting = context;
    const Rows *rows = &((const Visit *)state)->rows;
    const int32_t *clusters = rows_clusters(rows, nesting->clustering);
    for (size_t category = 0; category < nesting->layout->categories; category++) {
        const uint32_t *column = nesting->layout->factors[category].column;
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++) {
            int32_t *known = &nesting->cluster[column[codes[row]]], own = clusters[row] + 1;
            *known = *known == NO_CLUSTER || *known == own ? own : SEVERAL_CLUSTERS;
        }
    }
    return true;
}

// Marks the levels that lie within one cluster, and the categories all of whose levels do.
static bool find_nesting(EffectiveSample *sample, const Problem *problem, size_t clustering,
                         bool *is_nested, Error *error)
{
    const RowLayout *layout = problem->layout;
    Nesting nesting = {layout, clustering, NEW(int32_t, layout->columns)};
    Visitor visitor = {&nesting, sizeof(Visit), .merge = note_clusters};
    Dataset data = problem->data;
    if (sample->tally.level_weight)
        data.level_weight = sample->tally.level_weight;
    bool ok = dataset_visit(&data, 1, &visitor, error);
    for (size_t category = 0; category < layout->categories; category++) {
        const Factor *factor = &layout->factors[category];
        bool all_are_within = true;
        for (size_t level = 0; level < factor->levels; level++) {
            if (nesting.cluster[factor->column[level]] == SEVERAL_CLUSTERS)
                all_are_within = false;
            else
                sample->is_untested[factor->column[level]] = true;
        }
        is_nested[category] = is_nested[category] || all_are_within;
    }
    visitor_free(&visitor);
    free(nesting.cluster);
    return ok;
}

// What the nested categories add to the rank, beside the bias. Some of their levels may be aliased
// by other terms, but they add at least what the largest of them would alone.
static double count_nested(const EffectiveSample *sample, const Problem *problem, const Fit *fit,
                           const bool *is_nested)
{
    size_t estimated_in_all = 0, most = 0;
    for (size_t category = 0; category < problem->layout->categories; category++) {
        const Factor *factor = &problem->layout->factors[category];
        size_t levels = 0, estimated = 0;
        for (size_t level = 0; is_nested[category] && level < factor->levels; level++) {
            if (!has_rows(sample, problem, factor->column[level]))
                continue;
            levels++;
            estimated += fit->status[factor->column[level]] == COEFFICIENT_ESTIMATED;
        }
        size_t contrasts = larger(levels, 1) - 1;
        estimated_in_all += smaller(estimated, contrasts);
        most = larger(most, contrasts);
    }
    return (double)(fit->equations * larger(estimated_in_all, most));
}

static bool find_nested_categories(EffectiveSample *sample, const Problem *problem, const Fit *fit,
                                   Error *error)
{
    enum { MOST_WAYS = 2 }; // a third clustering is their crossing
    bool *is_nested = NEW(bool, problem->layout->categories), ok = true;
    for (size_t way = 0; ok && way < smaller(problem->layout->clusterings, MOST_WAYS); way++)
        ok = find_nesting(sample, problem, way, is_nested, error);
    sample->nested_coefficients = count_nested(sample, problem, fit, is_nested);
    free(is_nested);
    return ok;
}

bool effective_sample_take(EffectiveSample *sample, const Problem *problem, const Fit *fit,
                           Error *error)
{
    const RowLayout *layout = problem->layout;
    *sample = (EffectiveSample){.rows = sums_frequency(problem->sums),
                                .has_categories = layout->categories > 0};
    if (fit->errors == ERRORS_CLASSICAL || fit->errors == ERRORS_EXPECTED)
        return true;
    sample->is_untested = NEW(bool, layout->columns);
    if (may_have_lone_rows(problem)) {
        if (!level_tally_count(&sample->tally, problem, 1, error) ||
            !level_tally_leave_out(&sample->tally, is_alone, error))
            return false;
        sample->rows = level_tally_frequency(&sample->tally, BIAS_COLUMN);
    }
    sample->coefficients = sample->rows - fit->df_residual;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            sample->is_untested[factor->column[level]] =
                !has_rows(sample, problem, factor->column[level]);
    return fit->errors != ERRORS_CLUSTER || !layout->categories ||
           find_nested_categories(sample, problem, fit, error);
}

void effective_sample_free(EffectiveSample *sample)
{
    level_tally_free(&sample->tally);
    free(sample->is_untested);
}

// Every other level is measured from the reference, and the bias or the slope is the reference's
// own.
static void blank_factor(const EffectiveSample *sample, const Factor *category,
                         const Factor *factor, const CoefficientStatus *status, double *std_error)
{
    bool reference_is_untested = false;
    for (size_t level = 0; level < factor->levels; level++)
        if (sample->is_untested[category->column[level]] &&
            status[factor->column[level]] == COEFFICIENT_REFERENCE)
            reference_is_untested = true;
    for (size_t level = 0; level < factor->levels; level++)
        if (reference_is_untested || sample->is_untested[category->column[level]])
            std_error[factor->column[level]] = NAN;
    if (reference_is_untested)
        std_error[factor->partner] = NAN;
}

void effective_sample_blank_errors(const EffectiveSample *sample, const RowLayout *layout, Fit *fit)
{
    for (size_t e = 0; sample->is_untested && e < fit->equations; e++)
        for (const Factor *factor = layout->factors;
             factor < layout->factors + layout->factor_count; factor++)
            blank_factor(sample, &layout->factors[factor->category], factor,
                         fit->status + e * fit->width, fit->std_error + e * fit->width);
}
