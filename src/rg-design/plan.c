#include "plan.h"

#include "base/memory.h"
#include "csv/write.h"
#include "predictors.h"
#include "table/reading.h"
#include "term/categories.h"
#include "term/codes.h"
#include "term/date_columns.h"
#include "term/windows.h"

size_t plan_add_column(Plan *plan, OutColumn column)
{
    char *header =
        column.term ? term_header(column.role, column.term) : text_copy(text_of(BIAS_NAME));
    size_t place = names_add(&plan->headers, text_of(header));
    free(header);
    if (place == plan->count)
        APPEND(plan->columns, plan->count, column);
    else
        term_free(column.term);
    return place;
}

// Outside the predictors, cat() says only that a column is read as labels.
static Term *copy_without_cat(const Term *term)
{
    return term_copy(term_is_plain_category(term) ? term->arguments[0] : term);
}

static bool add_roles(Plan *plan, const Request *request, Error *error)
{
    for (size_t i = 0; i < request->role_count; i++) {
        RoleTerm given = request->roles[i];
        OutColumn column = {.role = given.role};
        bool is_label = tag_meanings[given.role].is_carried;
        if (is_label ? !program_add_labels(&plan->program, given.term, &column.operand, error)
                     : !program_add_numbers(&plan->program, given.term, &column.operand, error))
            return false;
        column.term = copy_without_cat(given.term);
        plan_add_column(plan, column);
    }
    return true;
}

static bool add_fitted_columns(Plan *plan, const Request *request, bool one_hot, Error *error)
{
    OutColumn target = {0};
    if (!program_add_values(&plan->program, request->target, &target.operand, error) ||
        !plan_add_predictors(plan, request, one_hot, error))
        return false;
    target.guessed = !term_calls(request->target, "cat") && target.operand.step == NOT_FOUND;
    target.term = copy_without_cat(request->target);
    size_t bias = plan_add_column(plan, (OutColumn){.kind = OUT_BIAS});
    size_t place = plan_add_column(plan, target);
    if (place < bias)
        return fail_usage(
            error,
            "%s is both the target and a predictor\nThe target is the last column, unless -y names it.",
            SHOWN(names_text(&plan->headers, place)));
    return true;
}

static bool add_columns(Plan *plan, const Request *request, bool one_hot, Error *error)
{
    if (request->filter && !program_add_filter(&plan->program, request->filter, error))
        return false;
    return add_roles(plan, request, error) && add_fitted_columns(plan, request, one_hot, error);
}

// It finds its percentiles afresh in each table that is predicted, and those have no counts.
static bool refuse_counted_rescale(const Program *program, Error *error)
{
    for (size_t i = 0; i < program->step_count; i++)
        if (program->steps[i].function == function_named(text_of("rescale")))
            return fail_usage(
                error,
                "rescale() takes each row once, so it cannot go with --count\nRepeat the rows instead, or write the scale out, as in (GR-20)/100.");
    return true;
}

static void note_guessed_categories(const Plan *plan)
{
    Buffer list = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY && plan->columns[i].guessed)
            buffer_printf(&list, "%s%s", list.length ? ", " : "",
                          SHOWN(plan->columns[i].term->arguments[0]->text));
    if (list.length)
        context_note(plan->program.table->context, "text, and so taken as categories: %s",
                     buffer_string(&list));
    buffer_free(&list);
}

static void record_options(Plan *plan, const DesignSettings *settings)
{
    for (size_t i = 0; i < plan->program.definition_count; i++) {
        char *definition = definition_spelling(&plan->program.definitions[i]);
        recipe_add(&plan->recipe, RECIPE_LET, text_of(definition));
        free(definition);
    }
    const Strings *marks = &settings->table.missing_marks;
    for (size_t i = 0; i < marks->count; i++)
        if (*marks->items[i])
            recipe_add(&plan->recipe, RECIPE_NA, text_of(marks->items[i]));
    bool *sources = NEW(bool, plan->program.table->width);
    for (size_t i = 0; i < plan->count; i++) {
        const OutColumn *column = &plan->columns[i];
        bool is_text_target = i + 1 == plan->count && column->operand.step == NOT_FOUND;
        if (column->role == TAG_GROUP || column->role == TAG_CLUSTER || is_text_target)
            record_label_codes(&plan->recipe, &plan->program, column->term);
        if (column->kind == OUT_BIAS || tag_meanings[column->role].is_carried)
            continue;
        record_codes(&plan->recipe, &plan->program, column->term);
        program_mark_sources(&plan->program, column->term, sources);
    }
    record_date_columns(&plan->recipe, &plan->program, sources);
    free(sources);
    windows_record_step(&plan->program, &plan->recipe);
    table_record_reading(plan->program.table, &plan->recipe);
}

bool plan_make(Plan *plan, Table *table, const DesignSettings *settings, Error *error)
{
    program_init(&plan->program, table);
    Program *program = &plan->program;
    Request request = {0};
    bool ok = program_define(program, settings->definitions, error) &&
              request_read(&request, program, settings, error) &&
              request_learn(&request, program, settings->memory, error) &&
              add_columns(plan, &request, settings->one_hot, error) &&
              (!settings->count || refuse_counted_rescale(program, error)) &&
              program_check_definitions_used(program, error);
    request_free(&request);
    if (ok) {
        note_guessed_categories(plan);
        record_options(plan, settings);
    }
    return ok;
}

void plan_put_header(Buffer *out, const Plan *plan, size_t column)
{
    if (plan->columns[column].kind != OUT_BIAS) {
        buffer_put_cell(out, names_text(&plan->headers, column));
        return;
    }
    char *header = recipe_header(&plan->recipe);
    buffer_put_cell(out, text_of(header));
    free(header);
}

void plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        term_free(plan->columns[i].term);
    free(plan->columns);
    names_free(&plan->headers);
    recipe_free(&plan->recipe);
    program_free(&plan->program);
}
