#include "planner.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "sources.h"
#include "table/reading.h"
#include "term/categories.h"
#include "term/codes.h"
#include "term/date_columns.h"
#include "term/windows.h"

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

static bool add_target(Plan *plan, OutColumn target, const Term *term, Error *error)
{
    target.guessed = !term_calls(term, "cat") && target.operand.step == NOT_FOUND;
    target.term = copy_without_cat(term);
    size_t bias = plan_add_column(plan, (OutColumn){.kind = OUT_BIAS});
    size_t place = plan_add_column(plan, target);
    if (place < bias)
        return fail_usage(
            error,
            "%s is both the target and a predictor\nThe target is the last column, unless -y names it.",
            SHOWN(names_text(&plan->headers, place)));
    return true;
}

static bool add_columns(Plan *plan, const Request *request, const Unlearnt *unlearnt, bool one_hot,
                        Error *error)
{
    Program *program = &plan->program;
    OutColumn target = {0};
    return (!request->filter || program_add_filter(program, request->filter, error)) &&
           add_roles(plan, request, error) &&
           program_add_values(program, request->target, &target.operand, error) &&
           plan_add_predictors(plan, request->predictors, request->predictor_count, one_hot,
                               error) &&
           plan_add_sources(plan, unlearnt, one_hot, error) &&
           add_target(plan, target, request->target, error);
}

static void note_guessed_categories(const Plan *plan)
{
    ShortList list = {0};
    for (size_t i = 0; i < plan->count; i++)
        if (plan->columns[i].kind == OUT_CATEGORY && plan->columns[i].guessed)
            short_list_add(&list, plan->columns[i].term->arguments[0]->text);
    if (list.count)
        context_note(plan->program.table->context, "text, and so taken as categories: %s",
                     short_list_finish(&list));
    short_list_free(&list);
}

static bool is_product_of_columns(const Plan *plan, const Term *term)
{
    if (term->kind != TERM_MULTIPLY || term->bracketed || !is_plain_number(&plan->program, term))
        return false;
    const Term *a = term->arguments[0], *b = term->arguments[1];
    return term_contains(a, TERM_COLUMN) && term_contains(b, TERM_COLUMN) && !term_equal(a, b);
}

static bool is_used_elsewhere(const Request *request, const Term *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (is_used_elsewhere(request, part->arguments[i]))
            return true;
    for (size_t i = 0; part->kind == TERM_COLUMN && i < request->predictor_count; i++) {
        const Term *other = request->predictors[i].term;
        if (other->kind != TERM_MULTIPLY && term_uses(other, part->text))
            return true;
    }
    return false;
}

// In R, a*b brings a and b too.
static void note_lone_product(const Plan *plan, const Request *request)
{
    for (size_t i = 0; i < request->predictor_count; i++) {
        const Term *term = request->predictors[i].term;
        if (request->predictors[i].by_default || !is_product_of_columns(plan, term) ||
            is_used_elsewhere(request, term))
            continue;
        char *a = term_title(term->arguments[0]), *b = term_title(term->arguments[1]);
        char *product = term_title(term);
        context_note(
            plan->program.table->context,
            "%s is one column, the product; for both numbers beside it, write pairs(%s,%s)",
            SHOWN_STRING(product), SHOWN_STRING(a), SHOWN_STRING(b));
        free(a);
        free(b);
        free(product);
        return;
    }
}

static void record_term(Recipe *recipe, RecipeKind kind, const Term *term)
{
    char *spelling = term_spelling(term);
    recipe_add(recipe, kind, text_of(spelling));
    free(spelling);
}

static void record_request(Recipe *recipe, const Request *request)
{
    if (request->filter)
        record_term(recipe, RECIPE_WHERE, request->filter);
    if (term_calls(request->target, "cat") && request->target->count > 1) {
        char *label = term_label(request->target->arguments[1]);
        recipe_add(recipe, RECIPE_BASELINE, text_of(label));
        free(label);
    }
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
    Unlearnt unlearnt = {0};
    bool ok = program_define(program, settings->definitions, error) &&
              request_read(&request, program, settings, error) &&
              unlearnt_copy(&unlearnt, &request, program, error) &&
              request_learn(&request, program, settings->memory, error) &&
              add_columns(plan, &request, &unlearnt, settings->one_hot, error) &&
              (!settings->count || windows_refuse_counts(program, error)) &&
              program_check_definitions_used(program, error);
    if (ok) {
        note_guessed_categories(plan);
        note_lone_product(plan, &request);
        record_request(&plan->recipe, &request);
        record_options(plan, settings);
    }
    unlearnt_free(&unlearnt);
    request_free(&request);
    return ok;
}
