#include "fit/subproblem.h"

#include "base/memory.h"

static void start(Subproblem *part, const Problem *whole)
{
    *part = (Subproblem){.problem = *whole};
    Problem *problem = &part->problem;
    problem->count = problem->reference_count = 0;
    problem->start = NULL;
    problem->observer = (IterationObserver){0};
    problem->method.iterations = 0;
}

static void add_column(Subproblem *part, size_t column)
{
    APPEND(part->columns, part->problem.count, column);
    part->problem.columns = part->columns;
}

static void add_reference(Subproblem *part, size_t column)
{
    APPEND(part->references, part->problem.reference_count, column);
    part->problem.references = part->references;
}

void subproblem_of_bias(Subproblem *part, const Problem *whole)
{
    start(part, whole);
    part->layout = layout_of_categories(whole->layout, NULL);
    part->problem.layout = &part->layout;
    if (whole->has_bias)
        add_column(part, BIAS_COLUMN);
}

void subproblem_of_categories(Subproblem *part, const Problem *whole, const bool *included)
{
    start(part, whole);
    RowLayout *layout = &part->layout;
    *layout = layout_of_categories(whole->layout, included);
    part->problem.layout = layout;
    part->problem.has_bias = true;
    part->problem.method.without_errors = true;

    bool *is_included = NEW(bool, layout->columns);
    for (size_t j = BIAS_COLUMN + 1; j < layout->dense; j++)
        is_included[j] = true;
    for (size_t f = 0; f < layout->factor_count; f++)
        for (size_t level = 0; level < layout->factors[f].levels; level++)
            is_included[layout->factors[f].column[level]] = true;
    add_column(part, BIAS_COLUMN);
    for (size_t i = 0; i < whole->count; i++)
        if (is_included[whole->columns[i]])
            add_column(part, whole->columns[i]);
    for (size_t i = 0; i < whole->reference_count; i++)
        if (is_included[whole->references[i]])
            add_reference(part, whole->references[i]);
    free(is_included);
}

// The sums come from a pass, so that the rows may be on shards. The ranges and the family's
// constants remain the whole's, since they only guide the start and the steps.
bool subproblem_of_rows(Subproblem *part, const Problem *whole, const LevelTally *tally,
                        Error *error)
{
    start(part, whole);
    part->problem.data.level_weight = tally->level_weight;
    Pass pass = {0};
    bool ok =
        pass_once(&part->problem, &(Query){.matrix = MATRIX_WEIGHTS, .exact = true}, &pass, error);

    Sums *sums = &part->sums;
    sums_take_products(sums, whole->layout, pass.pairs, &pass.levels);
    for (size_t j = 0; j < whole->layout->dense; j++)
        sums_add_range(sums, j, sums_range(whole->sums, j));
    for (size_t place = 0; place < whole->class_count; place++) {
        double weight = level_tally_outcome(tally, place, BIAS_COLUMN);
        sums_add_class(sums, whole->classes[place],
                       (ClassSums){dd(weight), dd(weight / sums_unit_weight(whole->sums))});
    }
    RowTotals totals = sums_totals(whole->sums);
    double frequency = level_tally_frequency(tally, BIAS_COLUMN);
    totals.rows = (size_t)ceil((double)totals.rows * frequency / totals.frequency.hi);
    totals.frequency = dd(frequency);
    sums_add_totals(sums, totals);
    part->problem.sums = sums;
    pass_free(&pass);
    return ok;
}

void subproblem_list_columns(Subproblem *part, const Problem *whole,
                             const CoefficientStatus *status)
{
    part->problem.count = part->problem.reference_count = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (status[whole->columns[i]] == COEFFICIENT_ESTIMATED)
            add_column(part, whole->columns[i]);
    for (size_t j = 0; j < whole->layout->columns; j++) {
        if (status[j] == COEFFICIENT_ALIASED)
            add_column(part, j);
        else if (status[j] == COEFFICIENT_REFERENCE)
            add_reference(part, j);
    }
}

bool subproblem_in_one_chunk(Subproblem *part, const Problem *whole, Error *error)
{
    *part = (Subproblem){.problem = *whole};
    part->problem.data =
        (Dataset){whole->data.layout, &part->chunk.spool, .class_weight = whole->data.class_weight};
    return one_chunk_gather(&part->chunk, &whole->data, error);
}

void subproblem_of_columns(Subproblem *part, const Problem *whole, const Rows *rows,
                           const Square *columns)
{
    start(part, whole);
    RowLayout *layout = &part->layout;
    *layout = (RowLayout){whole->layout->family, .weighted = true, .is_wide = true,
                          .has_trials = whole->layout->has_trials,
                          .has_offset = whole->layout->has_offset};
    layout->columns = layout->dense =
        BIAS_COLUMN + 1 + columns->size + (layout_sums_target(layout) ? 1 : 0);
    one_chunk_make(&part->chunk, layout, rows->count);
    const Rows *own = &part->chunk.rows;
    rows_fill_bias(own);
    rows_copy_roles(rows, 0, own);
    if (whole->has_bias)
        add_column(part, BIAS_COLUMN);
    for (size_t j = 0; j < columns->size; j++) {
        add_column(part, BIAS_COLUMN + 1 + j);
        for (size_t row = 0; row < rows->count; row++)
            rows_column(own, BIAS_COLUMN + 1 + j)[row] = row < j ? 0 : square_row(columns, row)[j];
    }
    part->problem.layout = layout;
    part->problem.data = (Dataset){layout, &part->chunk.spool};
    part->problem.sums = &part->sums;
    dataset_sums(&part->problem.data, &part->sums, &(Error){0}); // rows in memory cannot fail
}

void subproblem_free(Subproblem *part)
{
    buffer_free(&part->chunk.memory);
    free(part->layout.factors);
    free(part->columns);
    free(part->references);
    sums_free(&part->sums);
}
