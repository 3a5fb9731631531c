#include "variables.h"

#include "base/memory.h"
#include "derivative.h"
#include "model/conversions.h"
#include "term/categories.h"
#include "term/label_kernels.h"
#include "term/parts.h"
#include "term/scope.h"

// Slots

// Definitions that each use the one before twice would double without end, so `room` counts down.
static void write_out(Scope scope, Term *term, size_t *room)
{
    if (!*room)
        return;
    --*room;
    for (size_t i = 0; i < term->count; i++)
        write_out(scope, term->arguments[i], room);
    if (term->kind != TERM_COLUMN)
        return;
    const Definition *definition = scope_definition(scope, term);
    size_t column = scope_column(scope, term);
    if (definition) {
        term_replace(term, term_copy(definition->term));
        write_out(scope_within(scope, definition), term, room);
    } else if (column != NOT_FOUND) {
        term_set_text(term, scope.program->table->columns[column].name);
    }
}

// NULL after a fault.
static Term *in_table_columns(const Inputs *inputs, const Term *term, Error *error)
{
    Term *copy = term_in_model_units(term, &inputs->program, inputs->model->design, error);
    if (!copy)
        return NULL;
    size_t room = MOST_TERM_PARTS;
    write_out(scope_of(&inputs->program), copy, &room);
    if (room)
        return copy;
    error_set(error, STATUS_FAILED,
              "with each --let written out, a term passes the limit of 4,096 parts");
    term_free(copy);
    return NULL;
}

static bool refuse_windows(const Term *term, Error *error)
{
    const Term *window = term_find_window(term);
    if (!window)
        return true;
    char *title = term_title(window);
    error_set(error, STATUS_FAILED,
              "%s looks at other rows, so a row has no margin of its own\n"
              "Make it a column of the table, and fit that.",
              SHOWN_STRING(title));
    free(title);
    return false;
}

// The slopes of a category need none, since they are made of other slots.
static bool add_slots(Variables *variables, const DesignColumn *source, Error *error)
{
    if (!has_effect(source) || source->kind == DESIGN_SLOPES)
        return true;
    Term *term = in_table_columns(variables->inputs, source->term, error);
    if (!term)
        return false;
    bool is_spline = source->spline.knot_count > 0, ok = refuse_windows(term, error);
    Slot first = {source, 0, term_copy(is_spline ? term->arguments[0] : term)};
    APPEND(variables->slots, variables->slot_count, first);
    for (size_t part = 1; is_spline && part < source->width; part++)
        APPEND(variables->slots, variables->slot_count,
               (Slot){source, part, spline_column_term(term, part)});
    term_free(term);
    return ok;
}

// Variables

// It lasts until the next is added.
static Variable *variable_for(Variables *variables, const Term *term)
{
    size_t place = names_add_term(&variables->spellings, term);
    if (place == variables->count)
        APPEND(variables->items, variables->count, (Variable){term_copy(term)});
    return &variables->items[place];
}

static Variable *variable_in_slot(Variables *variables, const Term *term, size_t slot)
{
    Variable *variable = variable_for(variables, term);
    if (!variable->slot_count || variable->slots[variable->slot_count - 1] != slot)
        APPEND(variable->slots, variable->slot_count, slot);
    return variable;
}

static void add_columns(Variables *variables, const Term *term, size_t slot)
{
    if (term->kind == TERM_COLUMN)
        variable_in_slot(variables, term, slot);
    for (size_t i = 0; i < term->count; i++)
        add_columns(variables, term->arguments[i], slot);
}

// A column has its slots already.
static Variable *variable_with_slots(Variables *variables, const Term *term)
{
    Variable *variable = variable_for(variables, term);
    if (variable->slot_count)
        return variable;
    for (size_t slot = 0; slot < variables->slot_count; slot++)
        if (term_has_part(variables->slots[slot].term, term))
            APPEND(variable->slots, variable->slot_count, slot);
    return variable;
}

// Lumping and imputing only rename some of a column's labels.
static const Term *labelled_by(const Term *term)
{
    bool imputes = term_calls(term, "coalesce") && term->count == 2 &&
                   !term_contains(term->arguments[1], TERM_COLUMN);
    return imputes || term_calls(term, "lump") ? labelled_by(term->arguments[0]) : term;
}

static void add_level(Variable *variable, const Term *literal)
{
    char *label = term_label(literal);
    levels_add(&variable->levels, text_of(label));
    free(label);
}

// A product's categories are in the model by themselves too.
static void add_category(Variables *variables, const Slot *slot)
{
    const Design *design = variables->inputs->model->design;
    const Term *category = slot->term;
    if (!term_is_plain_category(category))
        return;
    const Names *levels = design_levels(design, slot->source);
    Variable *variable = variable_with_slots(variables, labelled_by(category->arguments[0]));
    if (category->count > 1)
        add_level(variable, category->arguments[1]);
    for (size_t level = 0; level < levels->count; level++)
        levels_add(&variable->levels, names_text(levels, level));
    variable->is_closed = names_find(levels, text_of(OTHER_LABEL)) == NOT_FOUND;
    variable->is_absorbed = is_absorbed(design, slot->source);
}

// The level for which --one-hot wrote no column.
static bool add_reference(Variables *variables, const char *spelling, Error *error)
{
    Term *named = term_of_header(text_of(spelling));
    Term *test = in_table_columns(variables->inputs, named, error);
    if (test && test->kind == TERM_IS) {
        Variable *variable = variable_with_slots(variables, labelled_by(test->arguments[0]));
        add_level(variable, test->arguments[1]);
        variable->is_closed = !term_calls(test->arguments[0], "lump");
    }
    bool ok = test != NULL;
    term_free(named);
    term_free(test);
    return ok;
}

// Tests such as zone=shale are levels of their column, against a label that none of them names.
static bool add_test_as_level(Variables *variables, const Term *test)
{
    if (test->kind != TERM_IS && test->kind != TERM_IS_NOT)
        return false;
    Variable *variable = variable_with_slots(variables, labelled_by(test->arguments[0]));
    if (!variable->levels.count && test->arguments[1]->kind != TERM_LITERAL)
        return false;
    if (!variable->levels.count)
        names_add(&variable->levels, text_of(OTHER_LABEL));
    add_level(variable, test->arguments[1]);
    return true;
}

static void add_condition(Variables *variables, const Term *condition)
{
    Variable *variable = variable_with_slots(variables, condition);
    variable->is_condition = true;
    names_add(&variable->levels, text_of("0"));
    names_add(&variable->levels, text_of("1"));
}

// Goes down through a number's functions, to its columns and its steps.
static void add_parts(Variables *variables, const Term *term)
{
    if (!term_contains(term, TERM_COLUMN) || term_calls(term, "missing"))
        return;
    if (term_is_comparison(term)) {
        if (!add_test_as_level(variables, term))
            add_condition(variables, term);
    } else if (term_is_condition(term) || (term->count && is_smooth_in(term, term->count - 1))) {
        for (size_t i = 0; i < term->count; i++)
            add_parts(variables, term->arguments[i]);
    } else {
        variable_with_slots(variables, term)->has_slope = true;
    }
}

bool variables_find(Variables *variables, const Inputs *inputs, Error *error)
{
    const Design *design = inputs->model->design;
    *variables = (Variables){inputs};
    for (size_t i = 0; i < design->count; i++)
        if (!add_slots(variables, &design->columns[i], error))
            return false;
    const Slot *slots = variables->slots;
    for (size_t i = 0; i < variables->slot_count; i++)
        add_columns(variables, slots[i].term, i);
    for (size_t i = 0; i < variables->slot_count; i++)
        add_category(variables, &slots[i]);
    const Strings *references = &design->recipe.steps[RECIPE_REFERENCE];
    for (size_t i = 0; i < references->count; i++)
        if (!add_reference(variables, references->items[i], error))
            return false;
    for (size_t i = 0; i < variables->slot_count; i++)
        if (slots[i].source->kind != DESIGN_CATEGORY)
            add_parts(variables, slots[i].term);
    return true;
}

void variables_free(Variables *variables)
{
    for (size_t i = 0; i < variables->slot_count; i++)
        term_free(variables->slots[i].term);
    for (size_t i = 0; i < variables->count; i++) {
        term_free(variables->items[i].term);
        free(variables->items[i].slots);
        names_free(&variables->items[i].levels);
    }
    free(variables->slots);
    free(variables->items);
    names_free(&variables->spellings);
}

const Variable *variable_named(Variables *variables, Text name, Error *error)
{
    const Program *program = &variables->inputs->program;
    size_t column = table_column_like(program->table, name);
    Term *term = term_column(column == NOT_FOUND ? name : program->table->columns[column].name);
    size_t room = MOST_TERM_PARTS;
    if (column == NOT_FOUND)
        write_out(scope_of(program), term, &room);
    const Variable *variable =
        program_require(program, term, error) ? variable_with_slots(variables, term) : NULL;
    term_free(term);
    if (!variable || variable->slot_count)
        return variable;
    error_set(error, STATUS_FAILED, "the model's predictions do not depend on %s", SHOWN(name));
    return NULL;
}

Term *variable_name(const Variables *variables, const Variable *variable)
{
    const Program *program = &variables->inputs->program;
    Term *name = term_copy(variable->term);
    for (size_t i = program->definition_count; i-- && name->count;) {
        const Definition *definition = &program->definitions[i];
        Term *meaning = term_copy(definition->term);
        size_t room = MOST_TERM_PARTS;
        write_out(scope_within(scope_of(program), definition), meaning, &room);
        if (meaning->count)
            term_replace(name, term_with_part(name, meaning, definition->name));
        term_free(meaning);
    }
    return name;
}
