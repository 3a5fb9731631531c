#include "term/codes.h"

#include "term/levels.h"

// `as_labels` is false in arithmetic, where a word among the numbers is only a bad row.
static bool find_codes(Recipe *recipe, Scope scope, const Term *term, bool as_labels)
{
    const Definition *definition = scope_definition(scope, term);
    bool found = false;
    if (definition) {
        found = find_codes(recipe, scope_within(scope, definition), definition->term, as_labels);
    } else if (term->kind == TERM_COLUMN) {
        size_t column = scope_column(scope, term);
        found = as_labels && column != NOT_FOUND && scope.program->table->columns[column].has_codes;
    }
    if (found)
        recipe_add_once(recipe, RECIPE_CODES, term->text);
    bool takes_labels =
        term->kind == TERM_IS || term->kind == TERM_IS_NOT || scope_is_text(scope, term);
    for (size_t i = 0; i < term->count; i++)
        if (find_codes(recipe, scope, term->arguments[i], takes_labels))
            found = true;
    return found;
}

void record_codes(Recipe *recipe, const Program *program, const Term *term)
{
    find_codes(recipe, scope_of(program), term, false);
}

void record_label_codes(Recipe *recipe, const Program *program, const Term *labels)
{
    find_codes(recipe, scope_of(program), labels, true);
}

bool term_has_codes(const Term *term, const Recipe *recipe)
{
    if (term->kind == TERM_COLUMN)
        return recipe_has(recipe, RECIPE_CODES, term->text);
    for (size_t i = 0; i < term->count; i++)
        if (term_has_codes(term->arguments[i], recipe))
            return true;
    return false;
}

void settle_literal(Scope scope, const Term *labels, Term *literal)
{
    double value;
    bool is_literal = literal->kind == TERM_LITERAL || literal->kind == TERM_NUMBER;
    if (!scope.program->from_user || !is_literal || !label_is_number(literal->text, &value))
        return;
    Recipe found = {0};
    if (find_codes(&found, scope, labels, true)) {
        literal->kind = TERM_LITERAL;
        literal->number = 0;
    } else {
        literal->kind = TERM_NUMBER;
        literal->number = value;
        term_set_text(literal, text_of(""));
    }
    recipe_free(&found);
}
