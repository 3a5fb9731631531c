#include "term/scope.h"

#include "base/memory.h"
#include "header/vocabulary.h"
#include "term/categories.h"

// Case is ignored, unless that would take one of the table's columns for another.
Definition *scope_definition_named(Scope scope, Text name)
{
    const Table *table = scope.program->table;
    bool names_a_column = table_column_named(table, name) != NOT_FOUND;
    for (size_t i = scope.visible; i--;) {
        Definition *definition = &scope.program->definitions[i];
        Text defined = definition->name->text;
        bool both_are_columns = names_a_column && table_column_named(table, defined) != NOT_FOUND;
        if (both_are_columns ? text_equal(defined, name) : text_equal_ignoring_case(defined, name))
            return definition;
    }
    return NULL;
}

Definition *scope_definition(Scope scope, const Term *term)
{
    return term->kind == TERM_COLUMN ? scope_definition_named(scope, term->text) : NULL;
}

// Frees the header.
static size_t column_of_header(const Table *table, char *header)
{
    size_t column = table_column_named(table, text_of(header));
    free(header);
    return column;
}

size_t scope_ready_made(Scope scope, const Term *term)
{
    const Table *table = scope.program->table;
    char *spelling = term_spelling(term);
    size_t column = table_column_named(table, text_of(spelling));
    if (column == NOT_FOUND && term->kind == TERM_COLUMN)
        column = table_column_named(table, term->text);
    if (column == NOT_FOUND)
        column = column_of_header(table, string_printf("cat(%s)", spelling));
    if (column == NOT_FOUND)
        column = column_of_header(table, string_printf("absorb(%s)", spelling));
    for (Tag tag = 0; tag < TAG_KINDS; tag++)
        if (column == NOT_FOUND && tag_meanings[tag].is_role)
            column = column_of_header(table, header_make(tag, spelling));
    free(spelling);
    return column;
}

static bool has_ingredients(Scope scope, const Term *term)
{
    if (term->kind == TERM_COLUMN)
        return scope_definition(scope, term) || scope_ready_made(scope, term) != NOT_FOUND;
    for (size_t i = 0; i < term->count; i++)
        if (!has_ingredients(scope, term->arguments[i]))
            return false;
    return true;
}

static bool uses_definition(Scope scope, const Term *term)
{
    for (size_t i = 0; i < term->count; i++)
        if (uses_definition(scope, term->arguments[i]))
            return true;
    return scope_definition(scope, term) != NULL;
}

// A design has each term ready made. Even where it has what a window was made of, rows may be gone.
static bool is_made_anew(Scope scope, const Term *term)
{
    if (scope.program->reads_design && !uses_definition(scope, term))
        return false;
    return has_ingredients(scope, term);
}
size_t scope_column(Scope scope, const Term *term)
{
    if (term->kind != TERM_COLUMN)
        return is_made_anew(scope, term) ? NOT_FOUND : scope_ready_made(scope, term);
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return scope_column(scope_within(scope, definition), definition->term);
    size_t column = scope_ready_made(scope, term);
    return column != NOT_FOUND ? column : table_column_like(scope.program->table, term->text);
}

// The first column of the term that the table lacks; or NULL.
static const Term *first_lacking(Scope scope, const Term *term)
{
    if (scope_column(scope, term) != NOT_FOUND)
        return NULL;
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return first_lacking(scope_within(scope, definition), definition->term);
    if (term->kind == TERM_COLUMN)
        return term;
    for (size_t i = 0; i < term->count; i++) {
        const Term *lacking = first_lacking(scope, term->arguments[i]);
        if (lacking)
            return lacking;
    }
    return NULL;
}

bool program_has(const Program *program, const Term *term)
{
    return !first_lacking(scope_of(program), term);
}

bool program_require(const Program *program, const Term *term, Error *error)
{
    const Term *lacking = first_lacking(scope_of(program), term);
    return !lacking ||
           table_find(program->table, lacking->text, &(size_t){0}, error); // which suggests a name
}

bool program_defines(const Program *program, const Term *term)
{
    return uses_definition(scope_of(program), term);
}

bool scope_is_text(Scope scope, const Term *term)
{
    if (term->kind == TERM_LITERAL || term_is_category(term))
        return true;
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return scope_is_text(scope_within(scope, definition), definition->term);
    size_t column = scope_column(scope, term);
    if (column != NOT_FOUND)
        return table_column_type(scope.program->table, column) == COLUMN_TEXT;
    if (term->kind != TERM_CALL)
        return false;

    const Function *function = term->function;
    if (function->label_kernel && !function->kernel)
        return true;
    if (!function->label_kernel && !term_calls(term, "impute"))
        return false;
    size_t first_value = function->has_condition ? 1 : 0;
    for (size_t i = first_value; i < term->count; i++)
        if (scope_is_text(scope, term->arguments[i]))
            return true;
    return false;
}

bool program_is_text(const Program *program, const Term *term)
{
    return scope_is_text(scope_of(program), term);
}

// A column without a value, as in a shard without rows, is only presumed to hold numbers.
static bool may_hold_dates(Table *table, size_t column)
{
    return table_column_type(table, column) == COLUMN_DATE || table->columns[column].shows_no_value;
}

bool scope_has_dates(Scope scope, const Term *term)
{
    const Definition *definition = scope_definition(scope, term);
    if (definition)
        return scope_has_dates(scope_within(scope, definition), definition->term);
    size_t column = scope_column(scope, term);
    if (column != NOT_FOUND)
        return may_hold_dates(scope.program->table, column);
    // A part of a date is a plain number.
    if (term->kind == TERM_CALL && term->function->takes_date)
        return false;
    for (size_t i = 0; i < term->count; i++)
        if (scope_has_dates(scope, term->arguments[i]))
            return true;
    return term->kind == TERM_DATE;
}

static void mark_sources(Scope scope, const Term *term, bool *sources)
{
    size_t column = scope_column(scope, term);
    const Definition *definition = scope_definition(scope, term);
    if (column != NOT_FOUND)
        sources[column] = true;
    else if (definition)
        mark_sources(scope_within(scope, definition), definition->term, sources);
    else
        for (size_t i = 0; i < term->count; i++)
            mark_sources(scope, term->arguments[i], sources);
}

void program_mark_sources(const Program *program, const Term *term, bool *sources)
{
    mark_sources(scope_of(program), term, sources);
}
