#include "plan.h"

#include "base/memory.h"
#include "base/short_list.h"
#include "derivative.h"
#include "number/date.h"
#include "term/categories.h"
#include "term/label_kernels.h"
#include "term/parts.h"

// Each level costs about as much as predicting the table does.
enum { MOST_LEVELS = 1000 };

typedef struct {
    Plan *plan;
    Inputs *inputs;
    Variables variables;
    Error *error;
} Planner;

// Takes over the name.
static Average *add_average(Plan *plan, char *name, size_t reference)
{
    APPEND(plan->averages, plan->count, (Average){.reference = reference});
    Average *average = &plan->averages[plan->count - 1];
    average->name = name;
    return average;
}

// Takes over the term, whose names are those of the table's columns and not of definitions.
static bool add_change(Planner *planner, Average *average, const Slot *slot, Term *term)
{
    Program *program = &planner->inputs->program;
    Change change = {slot->source, slot->part, NO_OPERAND};
    size_t visible = program->visible;
    program->visible = 0;
    Binder *bind = slot->source->kind == DESIGN_CATEGORY ? program_add_labels : program_add_numbers;
    bool ok = bind(program, term, &change.operand, planner->error);
    program->visible = visible;
    term_free(term);
    APPEND(average->changes, average->change_count, change);
    return ok;
}

static bool add_slope(Planner *planner, const Variable *variable, char *name)
{
    Average *average = add_average(planner->plan, name, NOT_FOUND);
    average->is_slope = true;
    for (size_t i = 0; i < variable->slot_count; i++) {
        const Slot *slot = &planner->variables.slots[variable->slots[i]];
        if (slot->source->kind == DESIGN_CATEGORY)
            continue;
        Term *derivative = term_derivative(slot->term, variable->term);
        if (derivative && !add_change(planner, average, slot, derivative))
            return false;
    }
    return true;
}

// The level that a slot has in every row, where it is just the variable's category; or NOT_FOUND.
static size_t fixed_level(const Planner *planner, const Slot *slot, const Variable *variable,
                          Text label)
{
    if (!term_is_plain_category(slot->term) ||
        !term_equal(slot->term->arguments[0], variable->term))
        return NOT_FOUND;
    return names_find(design_levels(planner->inputs->model->design, slot->source), label);
}

// A test of two constants would cost a step for each pair of levels.
static void settle_tests(Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        settle_tests(term->arguments[i]);
    if (term->kind == TERM_IS && !term->arguments[0]->count &&
        term->arguments[0]->kind != TERM_COLUMN && term->arguments[0]->kind != TERM_DATE &&
        term->arguments[1]->kind != TERM_DATE)
        term_replace(term, term_number(term_equal(term->arguments[0], term->arguments[1])));
}

static bool add_setting(Planner *planner, const Variable *variable, Text label, Average *average)
{
    Term *value = term_literal(label);
    IsoDate date;
    if (!variable->levels.count && date_read_iso(label, &date)) {
        value->kind = TERM_DATE;
        value->number = date.days;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < variable->slot_count; i++) {
        const Slot *slot = &planner->variables.slots[variable->slots[i]];
        size_t level = fixed_level(planner, slot, variable, label);
        if (level != NOT_FOUND) {
            APPEND(average->changes, average->change_count,
                   (Change){slot->source, 0, NO_OPERAND, (int32_t)level});
            continue;
        }
        Term *term = term_with_part(slot->term, variable->term, value);
        settle_tests(term);
        ok = add_change(planner, average, slot, term);
    }
    term_free(value);
    return ok;
}

// As in the model's table. The caller frees it.
static char *name_of_level(const Term *variable, Text label)
{
    Term *category = term_call("cat", term_copy(variable));
    Term *test = category_level_test(category, label, true);
    char *name = term_title(test);
    term_free(test);
    term_free(category);
    return name;
}

static bool add_differences(Planner *planner, const Variable *variable, const Term *name)
{
    size_t first = planner->plan->count;
    for (size_t level = 0; level < variable->levels.count; level++) {
        Text label = names_text(&variable->levels, level);
        if (variable->has_slope && (text_is(label, OTHER_LABEL) || text_is(label, MISSING_LABEL)))
            continue; // it is no value for the terms that take the column as a number
        bool is_reference = planner->plan->count == first;
        Average *average = add_average(planner->plan, NULL, is_reference ? NOT_FOUND : first);
        if (!is_reference)
            average->name = variable->is_condition ? term_title(name) : name_of_level(name, label);
        if (!add_setting(planner, variable, label, average))
            return false;
    }
    return true;
}

// A column that is both a category and a number has only its levels, which tell the whole story.
static bool add_margins(Planner *planner)
{
    const Variables *variables = &planner->variables;
    ShortList left_out = {0};
    bool ok = true;
    for (const Variable *v = variables->items; ok && v < variables->items + variables->count; v++) {
        Term *name = variable_name(variables, v);
        if (v->is_absorbed || v->levels.count > MOST_LEVELS) {
            char *title = term_title(name);
            short_list_add(&left_out, text_of(title));
            free(title);
        } else if (v->levels.count) {
            ok = add_differences(planner, v, name);
        } else if (v->has_slope) {
            ok = add_slope(planner, v, term_title(name));
        }
        term_free(name);
    }
    if (left_out.count)
        context_note(
            planner->inputs->context,
            "left out the levels of %s, as absorbed or more than 1,000; --at can name some",
            short_list_finish(&left_out));
    short_list_free(&left_out);
    return ok;
}

// --at

// A value that has a comma stands in quotes, as in a term.
static bool cut_value(Text *rest, Buffer *value, Error *error)
{
    value->length = 0;
    *rest = text_trim(*rest);
    if (!text_starts(*rest, "'")) {
        buffer_put(value, text_trim(text_cut(rest, ',')));
        return value->length || fail_usage(error, "a value is empty");
    }
    Term *literal = term_parse_item(rest, error);
    if (!literal)
        return false;
    buffer_put(value, literal->text);
    term_free(literal);
    return true;
}

// A code keeps its spelling, and otherwise 2.0 is 2. The label may lie in `scratch`.
static bool settle_value(const Variable *variable, Text *label, Buffer *scratch, Error *error)
{
    const Names *levels = &variable->levels;
    if (names_find(levels, *label) == NOT_FOUND)
        *label = label_normalised(*label, '.', scratch);
    size_t level = levels_find_in_model(levels, *label);
    if (level != NOT_FOUND)
        *label = names_text(levels, level);
    if (level != NOT_FOUND || !variable->is_closed)
        return true;
    size_t nearest = names_nearest(levels, *label);
    return fail(error,
                "the model has not seen the level \"%s\"\nName one that it has, such as \"%s\".",
                SHOWN(*label), SHOWN(names_text(levels, nearest == NOT_FOUND ? 0 : nearest)));
}

static bool add_predictions_at(Planner *planner, Text values)
{
    Error *error = planner->error;
    Text column = text_trim(text_cut(&values, '='));
    if (!values.length)
        return fail_usage(error, "give a column and its values, as in --at gpa=2.5,3,4");
    const Variable *variable = variable_named(&planner->variables, column, error);
    if (!variable)
        return false;
    Term *name = variable_name(&planner->variables, variable);
    Buffer value = {0}, scratch = {0};
    bool ok = true;
    while (ok && values.length) {
        ok = cut_value(&values, &value, error);
        Text label = buffer_text(&value);
        ok = ok && settle_value(variable, &label, &scratch, error) &&
             add_setting(planner, variable, label,
                         add_average(planner->plan, name_of_level(name, label), NOT_FOUND));
    }
    buffer_free(&value);
    buffer_free(&scratch);
    term_free(name);
    return ok;
}

// The plan

// A design has log(x), but not the x that a slope is of.
static bool check_has_columns(const Variables *variables, Error *error)
{
    const Table *table = variables->inputs->program.table;
    for (const Variable *v = variables->items; v < variables->items + variables->count; v++)
        if (v->has_slope && v->term->kind == TERM_COLUMN &&
            table_column_named(table, v->term->text) == NOT_FOUND)
            return fail(error,
                        "%s: there is no column %s\nGive the table itself, and not its design.",
                        table->name, SHOWN(v->term->text));
    return true;
}

bool margins_plan_make(Plan *plan, Inputs *inputs, Strings at, Error *error)
{
    Planner planner = {plan, inputs, .error = error};
    *plan = (Plan){0};
    bool ok = variables_find(&planner.variables, inputs, error) &&
              check_has_columns(&planner.variables, error) &&
              inputs_bind_role(inputs, TAG_COUNT, &plan->frequency, error) &&
              inputs_bind_role(inputs, TAG_TRIALS, &plan->trials, error);
    plan->first_step = inputs->program.step_count;
    for (size_t i = 0; ok && i < at.count; i++) {
        ok = add_predictions_at(&planner, text_of(at.items[i]));
        if (!ok)
            error_prefix(error, "--at '%s': ", SHOWN_STRING(at.items[i]));
    }
    ok = ok && (at.count || add_margins(&planner));
    variables_free(&planner.variables);
    return ok;
}

void margins_plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->averages[i].name);
        free(plan->averages[i].changes);
    }
    free(plan->averages);
}
