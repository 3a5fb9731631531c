// A sandwich is that of a small dense problem, whose rows are made from the stored ones as they are
// visited: the reduced columns, with what the fit predicts as an offset, and coefficients of 0.
// Its columns are:
//
//     ones | the reduced columns | for HC3, one that gives the level's leverage | a target
#include "infer/absorbed_errors.h"

#include "base/memory.h"
#include "infer/errors.h"

enum { FIRST_REDUCED = BIAS_COLUMN + 1 };

typedef struct {
    const Absorption *absorption;
    const double *b;
    size_t count;      // of the reduced columns, without the target
    size_t *dense_for; // for each column of the whole model: its own in the small problem, or 0
    bool has_leverage;
    RowLayout layout;
} SmallProblem;

static void copy_array(double *to, const double *from, const Rows *rows)
{
    memcpy(to, from, rows->stride * sizeof *to);
}

static void add_levels(const SmallProblem *small, const Factor *factor, const Rows *whole,
                       const Rows *rows)
{
    const int32_t *codes = rows_codes(whole, factor->category);
    const double *values = rows_column(whole, factor->partner);
    for (size_t row = 0; row < rows->count; row++) {
        size_t own = small->dense_for[factor->column[codes[row]]];
        if (own)
            rows_column(rows, own)[row] += values[row];
    }
}

static void add_shifts(const SmallProblem *small, const Factor *factor, const Rows *whole,
                       const Rows *rows)
{
    const LevelSystem *system = &small->absorption->system;
    const Reduction *reduction = &small->absorption->reduction;
    const int32_t *codes = rows_codes(whole, factor->category);
    for (size_t row = 0; row < rows->count; row++) {
        size_t place = system->place[factor->column[codes[row]]];
        const double *shift = reduction->shift + place * reduction->count;
        for (size_t k = 0; k < small->count; k++)
            rows_column(rows, FIRST_REDUCED + k)[row] += shift[k];
        if (small->has_leverage)
            rows_column(rows, FIRST_REDUCED + small->count)[row] =
                1 / sqrt(system->diagonal[place].hi);
    }
}

static void fill_columns(const SmallProblem *small, const Rows *whole, const Rows *rows)
{
    const RowLayout *layout = small->absorption->problem->layout;
    memset(rows->dense, 0, layout_numbers(&small->layout) * rows->stride * sizeof *rows->dense);
    copy_array(rows_column(rows, BIAS_COLUMN), rows_column(whole, BIAS_COLUMN), rows);
    for (size_t j = 0; j < layout_numbers(layout); j++)
        if (small->dense_for[j])
            copy_array(rows_column(rows, small->dense_for[j]), rows_column(whole, j), rows);
    for (size_t f = 0; f < layout->factor_count; f++) {
        if (layout->factors[f].absorbed)
            add_shifts(small, &layout->factors[f], whole, rows);
        else
            add_levels(small, &layout->factors[f], whole, rows);
    }
}

static void fill_roles(const SmallProblem *small, const Rows *whole, const Rows *rows)
{
    const RowLayout *layout = small->absorption->problem->layout;
    rows_copy_roles(whole, 0, rows);
    if (layout->grouped)
        memcpy(rows->group, whole->group, rows->stride * sizeof *rows->group);

    if (layout->clusterings)
        memcpy(rows->clusters, whole->clusters,
               layout->clusterings * rows->stride * sizeof *rows->clusters);
    rows_combine(layout, whole, small->b, rows_fitted_offset(layout, whole), true, rows->offset);
    rows_take_offset_off_target(&small->layout, rows);
}

static void reduce_rows(const void *context, Visit *visit)
{
    const SmallProblem *small = context;
    Rows rows = rows_make(&small->layout, visit->rows.count, &visit->transformed);
    fill_columns(small, &visit->rows, &rows);
    fill_roles(small, &visit->rows, &rows);
    visit->rows = rows;
}

static SmallProblem small_problem_of(const Absorption *absorption, const Fit *fit)
{
    const RowLayout *whole = absorption->problem->layout;
    SmallProblem small = {.absorption = absorption,
                          .b = fit->estimate,
                          .count = absorption->factor.count,
                          .dense_for = NEW(size_t, absorption->system.count),
                          .has_leverage = fit->errors == ERRORS_HC3,
                          .layout = *whole};
    for (size_t k = 0; k < small.count; k++)
        small.dense_for[absorption->reduction.columns[k]] = FIRST_REDUCED + k;
    RowLayout *layout = &small.layout;
    layout->dense = FIRST_REDUCED + small.count;
    if (small.has_leverage)
        layout->dense++;
    if (layout_sums_target(layout))
        layout->dense++;
    layout->columns = layout->dense;
    layout->categories = layout->factor_count = 0;
    layout->absorbs = layout->has_subsets = false;
    layout->has_offset = true;
    layout->weighted = whole->weighted || absorption->problem->data.class_weight;
    return small;
}

// Sums with the reduced products, and their factor.
static void make_bread(const SmallProblem *small, Sums *sums, Cholesky *bread)
{
    const Absorption *absorption = small->absorption;
    const Sums *whole = absorption->problem->sums;
    sums_make_room(sums, &small->layout);
    sums_add_totals(sums, sums_totals(whole));
    sums_add_product(sums, BIAS_COLUMN, BIAS_COLUMN, dd(sums_weight(whole)));
    for (size_t place = 0; place < absorption->problem->class_count; place++) {
        size_t code = absorption->problem->classes[place];
        sums_add_class(sums, code, sums_class(whole, code));
    }

    size_t *kept = NEW(size_t, small->count + 1), count = 0;
    for (size_t i = 0; i < small->count; i++) {
        if (absorption->factor.kept[i])
            kept[count++] = FIRST_REDUCED + i;
        for (size_t j = 0; j <= i; j++)
            sums_add_product(sums, FIRST_REDUCED + i, FIRST_REDUCED + j,
                             *triangle_at(&absorption->reduction.products, i, j));
    }
    if (small->has_leverage) {
        size_t column = FIRST_REDUCED + small->count;
        sums_add_product(sums, column, column, dd(1));
        kept[count++] = column;
    }
    cholesky_factor(bread, sums_gram(sums), NULL, kept, count);
    free(kept);
}

static bool find_small_errors(const SmallProblem *small, const EffectiveSample *sample, Fit *own,
                              Error *error)
{
    const Problem *whole = small->absorption->problem;
    Sums sums = {0};
    Cholesky bread = {0};
    make_bread(small, &sums, &bread);
    Problem problem = {.layout = &small->layout,
                       .sums = &sums,
                       .data = whole->data,
                       .method = whole->method,
                       .groups = whole->groups,
                       .classes = whole->classes,
                       .class_count = whole->class_count,
                       .equations = 1};
    memcpy(problem.clusters, whole->clusters, sizeof problem.clusters);
    problem.data.transform = (RowFilter){reduce_rows, small};
    bool ok = errors_find_for_sample(&problem, &bread, NULL, sample, own, error);
    cholesky_free(&bread);
    sums_free(&sums);
    return ok;
}

// The bias is that of the reference levels, so its error is theirs.
static bool has_error(const Fit *fit, size_t column)
{
    return column != BIAS_COLUMN && column < fit->width &&
           fit->status[column] == COEFFICIENT_ESTIMATED;
}

// Takes over the small problem's root, unless that is too large for a model's file.
static void keep_root(const SmallProblem *small, Fit *own, Fit *fit)
{
    if (!own->root.alone || small->count * own->root.width > LARGEST_STORED_ROOT)
        return;
    const size_t *columns = small->absorption->reduction.columns;
    fit->reduced_root = own->root;
    own->root = (CovarianceRoot){0};
    fit->reduced_place = NEW(size_t, fit->width);
    for (size_t k = 0; k < small->count; k++)
        if (has_error(fit, columns[k]))
            fit->reduced_place[columns[k]] = FIRST_REDUCED + k;
}

bool absorbed_errors(const Absorption *absorption, Fit *fit, Error *error)
{
    const size_t *columns = absorption->reduction.columns;
    SmallProblem small = small_problem_of(absorption, fit);
    Fit own;
    fit_init(&own, 1, small.layout.columns);
    own.errors = fit->errors;
    own.df_residual = fit->df_residual;
    own.sigma = fit->sigma;
    for (size_t k = 0; k < small.count; k++)
        if (has_error(fit, columns[k]))
            own.status[FIRST_REDUCED + k] = COEFFICIENT_ESTIMATED;

    EffectiveSample sample;
    bool ok = effective_sample_take(&sample, absorption->problem, fit, error) &&
              find_small_errors(&small, &sample, &own, error);
    for (size_t k = 0; k < small.count; k++)
        if (has_error(fit, columns[k]))
            fit->std_error[columns[k]] = own.std_error[FIRST_REDUCED + k];
    effective_sample_blank_errors(&sample, absorption->problem->layout, fit);
    effective_sample_free(&sample);
    fit->clusters = own.clusters;
    keep_root(&small, &own, fit);
    fit_free(&own);
    free(small.dense_for);
    return ok;
}
