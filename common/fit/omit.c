#include "fit/omit.h"

#include "base/memory.h"

static bool is_omitted(const Omission *omission, const Rows *rows, size_t row)
{
    const RowLayout *layout = omission->whole->layout;
    for (size_t category = 0; category < layout->categories; category++)
        if (omission->omitted[layout->factors[category].column[rows_codes(rows, category)[row]]])
            return true;
    return false;
}

static void omit_rows(const void *context, Visit *visit)
{
    const Omission *omission = context;
    const RowFilter *inner = &omission->whole->data.filter;
    if (inner->apply)
        inner->apply(inner->context, visit);
    if (visit->failed)
        return;
    uint32_t *listed = scratch_aligned(&visit->scratch, visit->rows.stride * sizeof *listed);
    size_t count = 0;
    for (size_t row = 0; row < visit->rows.count; row++)
        if (!is_omitted(omission, &visit->rows, row))
            listed[count++] = (uint32_t)row;
    if (count < visit->rows.count)
        visit->rows =
            rows_select(omission->whole->layout, &visit->rows, listed, count, &visit->remaining);
}

static bool ask_shards(void *context, const Query *query, Pass *pass, Error *error)
{
    Omission *omission = context;
    const RemoteRows *remote = &omission->whole->remote;
    Query narrowed = *query;
    narrowed.omitted = omission->omitted;
    if (remote->run(remote->context, &narrowed, pass, error))
        return true;
    omission->shards_failed = true;
    return false;
}

void omission_init(Omission *omission, const Problem *whole, const bool *omitted)
{
    *omission = (Omission){.problem = *whole, .whole = whole, .omitted = omitted};
    if (whole->remote.run)
        omission->problem.remote = (RemoteRows){ask_shards, omission};
    else
        omission->problem.data.filter = (RowFilter){omit_rows, omission};
}

// Without an offset, the Hessian at 0 is a multiple of X'WX.
static void take_sums_from_pass(const Problem *whole, const Pass *pass, const double *class_weights,
                                Sums *sums)
{
    const RowLayout *layout = whole->layout;
    double weight = class_weights[0] + class_weights[1];
    DoubleDouble times = dd_divide(dd(weight), *triangle_at(pass->pairs, BIAS_COLUMN, BIAS_COLUMN));
    sums_make_room(sums, layout);
    for (size_t i = 0; i < layout->columns; i++)
        for (size_t j = 0; j <= i; j++)
            if (triangle_at(pass->pairs, i, j)->hi != 0)
                sums_add_product(sums, i, j, dd_multiply(times, *triangle_at(pass->pairs, i, j)));
    for (size_t j = 0; j < layout->dense; j++)
        sums_add_range(sums, j, sums_range(whole->sums, j));
    for (size_t place = 0; place < 2; place++) {
        double observations = class_weights[place] / sums_unit_weight(whole->sums);
        sums_add_class(sums, whole->classes[place],
                       (ClassSums){dd(class_weights[place]), dd(observations)});
    }
    sums_add_totals(sums,
                    (RowTotals){.rows = sums_rows(whole->sums), .frequency = dd(pass->frequency)});
}

static bool sum_on_shards(Omission *omission, const double *class_weights, Sums *sums, Error *error)
{
    Passes passes;
    passes_init(&passes, &omission->problem);
    double *b = NEW(double, omission->whole->layout->columns);
    Pass pass = {0};
    bool ok = passes_run(&passes, &(Query){.b = b, .matrix = MATRIX_HESSIAN, .exact = true}, &pass,
                         error);
    if (ok)
        take_sums_from_pass(omission->whole, &pass, class_weights, sums);
    pass_free(&pass);
    free(b);
    passes_free(&passes);
    return ok;
}

bool omission_sums(Omission *omission, const double *class_weights, Sums *sums, Error *error)
{
    const Problem *problem = &omission->problem;
    bool ok = problem->remote.run ? sum_on_shards(omission, class_weights, sums, error)
                                  : dataset_sums(&problem->data, sums, error);
    if (ok && !problem->layout->absorbs && sums_levels(sums))
        sums_make_whole(sums, sums);
    return ok;
}
