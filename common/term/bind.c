// From a term to the steps that work it out.
#include "base/memory.h"
#include "number/date.h"
#include "term/categories.h"
#include "term/codes.h"
#include "term/label_kernels.h"
#include "term/learners.h"
#include "term/scope.h"
#include "term/windows.h"

typedef struct {
    Program *program;
    Scope scope;
    Error *error;
} Binder;

static bool bind_numbers(Binder binder, Term *term, size_t *step);
static bool bind_labels(Binder binder, Term *term, Operand *operand);

static Binder within(Binder binder, Definition *definition)
{
    definition->used = true;
    binder.scope = scope_within(binder.scope, definition);
    return binder;
}

static void put_key(Buffer *key, const Step *step)
{
    buffer_printf(key, "%d %p %zu %d %a", step->kind, (const void *)step->function, step->column,
                  step->as_written, step->number);
    for (size_t i = 0; i < step->count; i++)
        buffer_printf(key, " %zu", step->arguments[i]);
    buffer_put_char(key, ':');
    buffer_put(key, step->label);
    buffer_put(key, buffer_text(&step->listed.pool));
}

// Takes over the step's lists, and copies its label. A step that is there already is not added
// again.
static size_t add_step(Program *program, Step step, const Term *term)
{
    Buffer key = {0};
    put_key(&key, &step);
    size_t number = names_add(&program->step_keys, buffer_text(&key));
    buffer_free(&key);
    step.label.bytes = text_copy(step.label);
    if (number < program->step_count) {
        step_free(&step);
        return number;
    }
    step.title = term->kind == TERM_COLUMN ? text_copy(term->text) : term_title(term);
    step.nulls = EMPTY_NULL_WATCH;
    step.follows_window = step.kind == STEP_WINDOW;
    for (size_t i = 0; i < step.count; i++)
        if (program->steps[step.arguments[i]].follows_window)
            step.follows_window = true;
    APPEND(program->steps, program->step_count, step);
    return number;
}

static Step step_of_kind(StepKind kind)
{
    return (Step){.kind = kind, .column = NOT_FOUND};
}

// A step that takes labels, from a column or from an earlier step.
static Step step_on(StepKind kind, Operand labels)
{
    Step step = step_of_kind(kind);
    if (labels.step == NOT_FOUND)
        step.column = labels.column;
    else
        APPEND(step.arguments, step.count, labels.step);
    return step;
}

static size_t add_constant(Program *program, double number, const Term *term)
{
    Step step = step_of_kind(STEP_CONSTANT);
    step.number = number;
    return add_step(program, step, term);
}

// The term takes the name that its definition or its column has.
static bool use_column(Binder binder, Term *term, size_t column)
{
    Definition *definition = scope_definition(binder.scope, term);
    if (definition) {
        term_set_text(term, definition->name->text);
        return use_column(within(binder, definition), definition->term, column);
    }
    Table *table = binder.program->table;
    // A model's terms keep their names: an old one may have the unit in them.
    bool names_the_unit = binder.program->from_user &&
                          text_equal(term->text, table->columns[column].whole_name) &&
                          table->columns[column].unit;
    if (term->kind == TERM_COLUMN &&
        (names_the_unit || scope_ready_made(binder.scope, term) == NOT_FOUND))
        term_set_text(term, table->columns[column].name);
    return table_use(table, column, binder.error);
}

static bool bind_column(Binder binder, Term *term, size_t column, bool as_written, size_t *step)
{
    if (!use_column(binder, term, column))
        return false;
    *step = add_step(binder.program,
                     (Step){.kind = STEP_COLUMN, .column = column, .as_written = as_written}, term);
    return true;
}

static bool bind_name(Binder binder, Term *term, size_t *step)
{
    Definition *definition = scope_definition(binder.scope, term);
    if (!definition)
        return table_find(binder.program->table, term->text, step,
                          binder.error); // fails, with a suggestion
    term_set_text(term, definition->name->text);
    if (definition->step == NOT_FOUND &&
        !bind_numbers(within(binder, definition), definition->term, &definition->step))
        return false;
    *step = definition->step;
    return true;
}

// Dates

// A label that is a date becomes one.
static void take_as_date(Term *term)
{
    IsoDate date;
    if (term->kind == TERM_LITERAL && date_read_iso(term->text, &date)) {
        term->kind = TERM_DATE;
        term->number = date.days;
    }
}

static bool refuse_term(Binder binder, const Term *term, const char *cause)
{
    char *title = term_title(term);
    error_set(binder.error, STATUS_USAGE, "%s %s", SHOWN_STRING(title), cause);
    free(title);
    return false;
}

// 2024-01-31 against a plain number, and a date against 31/01/2024, are both silently never true.
static bool check_date_comparison(Binder binder, const Term *side, const Term *other)
{
    if (!binder.program->from_user)
        return true;
    if (other->kind == TERM_DATE && !scope_has_dates(binder.scope, side))
        return refuse_term(
            binder, side,
            "is no date, and is compared with one\n"
            "rg-describe shows which columns are dates. For a subtraction, put blanks around the minus.");
    size_t column = scope_column(binder.scope, side);
    bool is_date =
        column != NOT_FOUND && binder.program->table->columns[column].type == COLUMN_DATE;
    if (is_date && !term_contains(other, TERM_COLUMN) && !term_contains(other, TERM_DATE))
        return refuse_term(
            binder, side,
            "is a date, and is compared with a number\n"
            "Write a date as 2024-01-31, or take a part of it, as in year(date)>2020.");
    return true;
}

static bool bind_date_to_take_apart(Binder binder, Term *date, size_t *step)
{
    if (binder.program->from_user && program_has(binder.program, date) &&
        !scope_has_dates(binder.scope, date))
        return refuse_term(
            binder, date,
            "is no date, so it has no year, month or day\nrg-describe shows which columns are dates.");
    size_t column = scope_column(binder.scope, date);
    return column == NOT_FOUND ? bind_numbers(binder, date, step)
                               : bind_column(binder, date, column, true, step);
}

// Numbers

static bool bind_label_test(Binder binder, Term *labels, Text label, size_t *step)
{
    Operand operand;
    if (!bind_labels(binder, labels, &operand))
        return false;
    if (operand.step != NOT_FOUND && !gives_labels(&binder.program->steps[operand.step]))
        return fail_usage(binder.error,
                          "\"%s\" is text, and is compared with a number that is computed",
                          SHOWN(label));
    Step test = step_on(STEP_LABEL_TEST, operand);
    test.label = label;
    names_add(&binder.program->named_labels, label);
    *step = add_step(binder.program, test, labels);
    return true;
}

static bool bind_label_comparison(Binder binder, Term *term, size_t *step)
{
    Program *program = binder.program;
    const Term *literal = term->arguments[1];
    if (program->from_user && literal->bare && literal->kind == TERM_LITERAL &&
        table_column_named(program->table, literal->text) != NOT_FOUND)
        return fail_usage(
            binder.error,
            "the right side of = is a literal, but %s is a column\n"
            "For the label, write it in quotes. To compare two columns of numbers, write a-b=0.",
            SHOWN(literal->text));
    char *label = term_label(literal);
    bool ok =
        *label ? bind_label_test(binder, term->arguments[0], text_of(label), step)
               : fail_usage(binder.error,
                            "an empty label is a missing one\nTest for that with missing(COLUMN).");
    free(label);
    if (!ok)
        return false;
    if (program->from_user)
        program->steps[*step].must_match = true;
    if (term->kind == TERM_IS_NOT) {
        Step negation = step_on(STEP_CALL, (Operand){NOT_FOUND, *step});
        negation.function = &operators[TERM_NOT].function;
        *step = add_step(program, negation, term);
    }
    return true;
}

static bool bind_call(Binder binder, Term *term, size_t *step)
{
    const Function *function = term->function;
    Step call = step_of_kind(function->window ? STEP_WINDOW : STEP_CALL);
    call.function = function;
    call.count = function->window ? 1 : term->count;
    call.arguments = NEW(size_t, call.count);
    for (size_t i = 0; i < call.count; i++) {
        bool is_hour_of_time =
            term_calls(term, "hour") && scope_is_text(binder.scope, term->arguments[i]);
        bool ok = function->takes_date && !is_hour_of_time
                      ? bind_date_to_take_apart(binder, term->arguments[i], &call.arguments[i])
                      : bind_numbers(binder, term->arguments[i], &call.arguments[i]);
        if (!ok) {
            step_free(&call);
            return false;
        }
    }
    if (function->window && term->count > 1)
        term_is_constant(term->arguments[1], &call.number);
    size_t known = binder.program->step_count;
    *step = add_step(binder.program, call, term);
    return !function->window || *step < known ||
           window_stage_add(binder.program, *step, binder.error);
}

static bool bind_comparison(Binder binder, Term *term, size_t *step)
{
    Term *left = term->arguments[0], *right = term->arguments[1];
    bool is_equality = term->kind == TERM_IS || term->kind == TERM_IS_NOT;
    if (is_equality)
        settle_literal(binder.scope, left, right);
    // A table to be predicted may hold only those codes that look like numbers.
    size_t column = scope_column(binder.scope, left);
    const Column *source = column == NOT_FOUND ? NULL : &binder.program->table->columns[column];
    bool has_codes = source && source->codes_are_known && source->has_codes;
    if (is_equality && (has_codes || scope_is_text(binder.scope, left)))
        return bind_label_comparison(binder, term, step);
    take_as_date(left);
    take_as_date(right);
    if (is_equality && right->kind == TERM_LITERAL)
        return bind_label_comparison(binder, term, step);
    return bind_call(binder, term, step) && check_date_comparison(binder, left, right) &&
           check_date_comparison(binder, right, left);
}

static bool bind_function(Binder binder, Term *term, size_t *step)
{
    const Function *function = term->function;
    if (term_calls(term, "missing") && scope_is_text(binder.scope, term->arguments[0]))
        return bind_label_test(binder, term->arguments[0], text_of(""), step);
    if (function->kernel || function->window)
        return bind_call(binder, term, step);
    if (function->is_whole_predictor || !term_has_yet_to_learn(term))
        return refuse_term(binder, term,
                           "is a whole predictor, and cannot stand where a number should");
    return refuse_term(
        binder, term,
        "learns from the rows, which it can do only in a term of rg-design other than --where or --group");
}

static bool bind_numbers(Binder binder, Term *term, size_t *step)
{
    size_t column = scope_column(binder.scope, term);
    if (column != NOT_FOUND)
        return bind_column(binder, term, column, false, step);
    take_as_date(term);
    double constant;
    if (term_is_constant(term, &constant)) {
        *step = add_constant(binder.program, constant + 0.0, term); // -0 is 0
        return true;
    }
    switch (term->kind) {
    case TERM_COLUMN: return bind_name(binder, term, step);
    case TERM_DATE: *step = add_constant(binder.program, term->number, term); return true;
    case TERM_LITERAL:
        return refuse_term(
            binder, term,
            "is a label, and cannot stand where a number should\nA column's name stands in braces, not in quotes.");
    case TERM_EACH:
        return fail_usage(binder.error,
                          "a dot stands for each default predictor, and so only in rg-design -x");
    case TERM_CALL: return bind_function(binder, term, step);
    default:
        return term_is_comparison(term) ? bind_comparison(binder, term, step)
                                        : bind_call(binder, term, step);
    }
}

// Labels

// As a step that gives labels, whatever the term gives.
static bool bind_label_step(Binder binder, Term *term, size_t *step)
{
    Operand operand;
    if (!bind_labels(binder, term, &operand))
        return false;
    if (operand.step != NOT_FOUND && gives_labels(&binder.program->steps[operand.step]))
        *step = operand.step;
    else
        *step = add_step(binder.program, step_on(STEP_LABELS, operand), term);
    return true;
}

static bool bind_label_arguments(Binder binder, Term *term, Step *call)
{
    const Function *function = term->function;
    for (size_t i = 0; i < term->count; i++) {
        Term *argument = term->arguments[i];
        size_t step;
        if (function->literals_from && i >= function->literals_from) {
            char *label = term_label(argument);
            names_add(&call->listed, text_of(label));
            free(label);
        } else if (argument_varies(function, i) || function->takes_numbers) {
            bool is_number = function->takes_numbers || (i == 0 && function->has_condition);
            if (!(is_number ? bind_numbers(binder, argument, &step)
                            : bind_label_step(binder, argument, &step)))
                return false;
            APPEND(call->arguments, call->count, step);
        }
    }
    return true;
}

static bool bind_factors(Binder binder, Term *product, Step *call)
{
    if (product->kind == TERM_MULTIPLY)
        return bind_factors(binder, product->arguments[0], call) &&
               bind_factors(binder, product->arguments[1], call);
    size_t step;
    if (!bind_label_step(binder, product, &step))
        return false;
    APPEND(call->arguments, call->count, step);
    return true;
}

// Of a literal, a product of categories, or a function that gives labels.
static bool bind_computed_labels(Binder binder, Term *term, size_t *step)
{
    Step made = step_of_kind(STEP_LABEL_CALL);
    made.function = term->function;
    char *label = NULL;
    bool ok = true;
    if (term->kind == TERM_LITERAL) {
        made.kind = STEP_LABEL_CONSTANT;
        label = term_label(term);
        made.label = text_of(label);
    } else if (term->kind == TERM_MULTIPLY) {
        made.label_kernel = label_product;
        ok = bind_factors(binder, term, &made);
    } else {
        made.label_kernel = term->function->label_kernel;
        if (made.label_kernel == label_lump && binder.program->checks_levels)
            made.label_kernel = label_lump_strangers;
        ok = bind_label_arguments(binder, term, &made);
    }
    if (ok)
        *step = add_step(binder.program, made, term);
    else
        step_free(&made);
    free(label);
    return ok;
}

static bool bind_column_of_labels(Binder binder, Term *term, size_t column)
{
    Program *program = binder.program;
    if (!context_trusts(program->table->context, GUARD_CODE))
        APPEND(program->label_columns, program->label_count, column);
    return use_column(binder, term, column);
}

// Numbers serve as labels too, so the operand may be a step of either kind.
static bool bind_labels(Binder binder, Term *term, Operand *operand)
{
    *operand = (Operand){scope_column(binder.scope, term), NOT_FOUND};
    if (operand->column != NOT_FOUND)
        return bind_column_of_labels(binder, term, operand->column);
    if (term_calls(term, "cat") && term->count > 1)
        settle_literal(binder.scope, term->arguments[0], term->arguments[1]);
    if (term_is_plain_category(term))
        return bind_labels(binder, term->arguments[0], operand);
    if (!scope_is_text(binder.scope, term) || term_has_yet_to_learn(term))
        return bind_numbers(binder, term, &operand->step);
    Definition *definition = scope_definition(binder.scope, term);
    if (!definition)
        return bind_computed_labels(binder, term, &operand->step);
    term_set_text(term, definition->name->text);
    return bind_labels(within(binder, definition), definition->term, operand);
}

static Binder binder_for(Program *program, Error *error)
{
    return (Binder){program, scope_of(program), error};
}

bool program_add_numbers(Program *program, Term *term, Operand *operand, Error *error)
{
    if (!bind_numbers(binder_for(program, error), term, &operand->step))
        return false;
    const Step *step = &program->steps[operand->step];
    operand->column = step->kind == STEP_COLUMN ? step->column : NOT_FOUND;
    return true;
}

bool program_add_source(Program *program, Term *term, Operand *operand, Error *error)
{
    bool is_spline =
        term_calls(term, "spline") && scope_column(scope_of(program), term) == NOT_FOUND;
    return program_add_numbers(program, is_spline ? term->arguments[0] : term, operand, error);
}

bool program_add_labels(Program *program, Term *term, Operand *operand, Error *error)
{
    return bind_labels(binder_for(program, error), term, operand);
}

bool program_add_values(Program *program, Term *term, Operand *operand, Error *error)
{
    if (program_is_text(program, term))
        return program_add_labels(program, term, operand, error);
    return program_add_numbers(program, term, operand, error);
}

bool program_add_filter(Program *program, Term *term, Error *error)
{
    bool ok = bind_numbers(binder_for(program, error), term, &program->filter);
    program->filter_steps = program->step_count;
    program->filter_labels = program->label_count;
    return ok;
}

Operand program_add_positions(Program *program, const Term *term)
{
    size_t step = add_step(program, step_of_kind(STEP_POSITION), term);
    window_stage_add_positions(program, step);
    return (Operand){NOT_FOUND, step};
}
