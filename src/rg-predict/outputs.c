#include "outputs.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "model/conversions.h"

// Takes over the term. Labels stay labels, and all else is numbers.
static bool bind_like_target(Program *program, const Predictor *predictor, Term *term,
                             Operand *operand, Error *error)
{
    bool is_labels = layout_has_labels(&predictor->design->layout);
    bool ok = is_labels ? program_add_labels(program, term, operand, error)
                        : program_add_numbers(program, term, operand, error);
    term_free(term);
    return ok;
}

static const char *header_of(const Predictor *predictor, Tag tag)
{
    for (size_t i = 0; i < predictor->count; i++)
        if (predictor->columns[i].tag == tag)
            return predictor->columns[i].header;
    return NULL;
}

size_t column_tagged(const Table *table, const Predictor *predictor, Tag tag)
{
    const char *header = header_of(predictor, tag);
    return header ? table_column_named(table, text_of(header)) : NOT_FOUND;
}

// Without its pred(...) column, an earlier model's rows are only known by being filled.
static void find_earlier_columns(Outputs *outputs, const Table *table)
{
    const Predictor *predictor = outputs->predictor;
    outputs->earlier_prediction = column_tagged(table, predictor, TAG_PREDICTION);
    if (outputs->earlier_prediction == NOT_FOUND)
        outputs->earlier_prediction = column_tagged(table, predictor, TAG_FILLED);
    outputs->earlier_columns = NEW(size_t, predictor->count);
    for (size_t i = 0; i < predictor->count; i++)
        outputs->earlier_columns[i] =
            table_column_named(table, text_of(predictor->columns[i].header));
}

// A column that an earlier model has filled counts as measured.
static bool plan_fill(Outputs *outputs, Inputs *inputs, Error *error)
{
    Program *program = &inputs->program;
    const Predictor *predictor = outputs->predictor;
    const RowLayout *layout = &predictor->design->layout;
    const char *filled = header_of(predictor, TAG_FILLED);
    bool chained = column_tagged(program->table, predictor, TAG_FILLED) != NOT_FOUND;
    if (chained)
        find_earlier_columns(outputs, program->table);
    outputs->has_measured = chained || program_has(program, predictor->target);
    if (!outputs->has_measured) {
        context_note(inputs->context,
                     "the table has no measured values for %s, so all of it is predicted",
                     SHOWN_STRING(filled));
        return true;
    }
    Term *term = chained ? term_column(text_of(filled))
                         : target_beside_predictions(predictor, program, error);
    if (!term || !bind_like_target(program, predictor, term, &outputs->measured, error))
        return false;
    // Only then is the model's range that of the measured values.
    if (layout_sums_target(layout) && !layout->has_offset && !predictor->settings.unlog)
        outputs->measured_watch = inputs_watch(inputs, design_target(predictor->design),
                                               outputs->measured, predictor->to_unit);
    return true;
}

static bool uses_special_marks(const Table *table, const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (uses_special_marks(table, term->arguments[i]))
            return true;
    if (term->kind != TERM_COLUMN)
        return false;
    size_t column = table_column_like(table, term->text);
    return column != NOT_FOUND && table->columns[column].marks->special;
}

// rg-metrics knows no --let, no --na and no model's units, and so would read another truth than the
// model's.
static bool plan_truth(Outputs *outputs, Program *program, Error *error)
{
    const Term *target = outputs->predictor->target;
    if (!program_has(program, target))
        return true;
    Term *truth = target_beside_predictions(outputs->predictor, program, error);
    if (!truth)
        return false;
    if (term_equal(truth, target) && !program_defines(program, target) &&
        !uses_special_marks(program->table, target)) {
        term_free(truth);
        return true;
    }
    ScoringColumn column = {.unit = unit_in_table(program, truth)};
    if (!bind_like_target(program, outputs->predictor, truth, &column.operand, error))
        return false;
    column.header = term_header(TAG_TRUTH, target);
    APPEND(outputs->scoring, outputs->scoring_count, column);
    return true;
}

// Unless the table has it already, or lacks what it is made of.
static bool plan_role(Outputs *outputs, Inputs *inputs, Tag tag, Error *error)
{
    const DesignColumn *role = design_role(outputs->predictor->design, tag);
    if (!role || table_column_named(&inputs->table, text_of(role->header)) != NOT_FOUND)
        return true;
    ScoringColumn column = {0};
    if (!inputs_bind_role(inputs, tag, &column.operand, error))
        return false;
    if (is_bound(column.operand)) {
        column.header = text_copy(text_of(role->header));
        APPEND(outputs->scoring, outputs->scoring_count, column);
    }
    return true;
}

static bool is_planned(const Outputs *outputs, Text name)
{
    for (size_t i = 0; i < outputs->scoring_count; i++)
        if (text_is(name, outputs->scoring[i].header))
            return true;
    return false;
}

// Predictions and effects are drawn along these. Of the user's own definitions, which mostly
// rename or convert, only effects need them. Call it when only the predictors are bound.
static bool plan_defined_columns(Outputs *outputs, Program *program, Error *error)
{
    for (size_t i = 0; i < program->definition_count; i++) {
        const Definition *definition = &program->definitions[i];
        Text name = definition->name->text;
        bool is_wanted = definition->used && (definition->recorded || outputs->effects->count);
        if (!is_wanted || table_column_like(program->table, name) != NOT_FOUND ||
            is_planned(outputs, name))
            continue;
        ScoringColumn column = {0};
        Term *term = term_column(name);
        bool ok = program_add_values(program, term, &column.operand, error);
        term_free(term);
        if (!ok)
            return false;
        column.header = text_copy(name);
        APPEND(outputs->scoring, outputs->scoring_count, column);
    }
    return true;
}

static void list_added_columns(Outputs *outputs)
{
    for (size_t i = 0; i < outputs->scoring_count; i++)
        names_add(&outputs->added, text_of(outputs->scoring[i].header));
    for (size_t i = 0; i < outputs->predictor->count; i++)
        names_add(&outputs->added, text_of(outputs->predictor->columns[i].header));
    for (size_t i = 0; i < outputs->diagnostics->count; i++)
        names_add(&outputs->added, text_of(outputs->diagnostics->headers[i]));
    for (size_t i = 0; i < outputs->effects->count; i++)
        names_add(&outputs->added, text_of(outputs->effects->items[i].header));
}

static bool follows_prediction_of(const Term *target, Text name)
{
    Text inside;
    if (!tag_meanings[header_tag(name, &inside)].follows_prediction)
        return false;
    Term *of = term_of_header(inside);
    bool follows =
        term_equal(of, target) || (of->kind == TERM_IS && term_equal(of->arguments[0], target));
    term_free(of);
    return follows;
}

static void pass_column(Outputs *outputs, size_t column)
{
    if (outputs->run_count && outputs->runs[outputs->run_count - 1].end == column)
        outputs->runs[outputs->run_count - 1].end++;
    else
        APPEND(outputs->runs, outputs->run_count, (ColumnRun){column, column + 1});
}

// Effects name no target, so they go with the prediction that stands last before them. Those of two
// models could not be told apart.
static bool is_stale(const Outputs *outputs, Text name, bool replaces_prediction,
                     bool follows_replaced)
{
    Tag tag = header_tag(name, NULL);
    if (tag == TAG_EFFECT)
        return follows_replaced || outputs->effects->count;
    // Chained models fill one column, so the truth of one is the truth of all.
    if (tag == TAG_TRUTH && outputs->earlier_columns)
        return false;
    return replaces_prediction && follows_prediction_of(outputs->predictor->target, name);
}

static void plan_passed_columns(Outputs *outputs, const Inputs *inputs, Buffer *header)
{
    const Table *table = inputs->program.table;
    size_t replaced = column_tagged(table, outputs->predictor, TAG_PREDICTION);
    bool follows_replaced = false;
    ShortList stale = {0};
    for (size_t column = 0; column < table->width; column++) {
        Text name = table->columns[column].name;
        if (header_tag(name, NULL) == TAG_PREDICTION)
            follows_replaced = column == replaced;
        if (names_find(&outputs->added, name) != NOT_FOUND)
            continue;
        if (is_stale(outputs, name, replaced != NOT_FOUND, follows_replaced)) {
            short_list_add(&stale, name);
            continue;
        }
        buffer_put_cell(header, column_passed_name(&table->columns[column]));
        pass_column(outputs, column);
    }
    if (stale.count)
        context_note(inputs->context, "left out %s, which went with an earlier prediction",
                     short_list_finish(&stale));
    short_list_free(&stale);
}

bool outputs_plan(Outputs *outputs, Inputs *inputs, Buffer *header, Error *error)
{
    Program *program = &inputs->program;
    outputs->earlier_prediction = NOT_FOUND;
    if (!plan_defined_columns(outputs, program, error))
        return false;
    if (outputs->predictor->settings.fill && !plan_fill(outputs, inputs, error))
        return false;
    if (!plan_truth(outputs, program, error) || !plan_role(outputs, inputs, TAG_TRIALS, error) ||
        !plan_role(outputs, inputs, TAG_COUNT, error))
        return false;
    list_added_columns(outputs);
    plan_passed_columns(outputs, inputs, header);
    for (size_t i = 0; i < outputs->scoring_count; i++)
        buffer_put_name_cell(header, text_of(outputs->scoring[i].header), outputs->scoring[i].unit);
    predictor_put_headers(header, outputs->predictor);
    for (size_t i = 0; i < outputs->diagnostics->count; i++)
        buffer_put_cell(header, text_of(outputs->diagnostics->headers[i]));
    for (size_t i = 0; i < outputs->effects->count; i++)
        buffer_put_cell(header, text_of(outputs->effects->items[i].header));
    buffer_end_row(header);
    return true;
}

void outputs_free(Outputs *outputs)
{
    for (size_t i = 0; i < outputs->scoring_count; i++)
        free(outputs->scoring[i].header);
    free(outputs->scoring);
    free(outputs->runs);
    names_free(&outputs->added);
    free(outputs->earlier_columns);
}
