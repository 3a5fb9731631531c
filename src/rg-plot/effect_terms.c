#include "effect_terms.h"

#include "base/memory.h"
#include "score/tagged.h"

// A term may name a column with its unit or without, and the table knows both.
static Text name_in_term(const Table *table, const Term *term, size_t column)
{
    Text header = table->columns[column].name;
    for (size_t length = header.length; length > 0; length--) {
        Text name = {header.bytes, length};
        if (term_uses(term, name) && table_column_like(table, name) == column)
            return name;
    }
    return text_of("");
}

static bool uses(const Table *table, const Term *term, size_t column)
{
    return name_in_term(table, term, column).length > 0;
}

// Text is always a category, and numbers are where the term has cat(NAME) or the like.
static bool uses_as_category(const Table *table, const Term *term, size_t column)
{
    if (table->columns[column].type == COLUMN_TEXT)
        return uses(table, term, column);
    if (term_calls(term, "cat") || term_calls(term, "lump") || term_calls(term, "absorb"))
        if (term->count && term->arguments[0]->kind == TERM_COLUMN)
            return uses(table, term->arguments[0], column);
    for (size_t i = 0; i < term->count; i++)
        if (uses_as_category(table, term->arguments[i], column))
            return true;
    return false;
}

// The category that the term multiplies the column by, if it uses nothing else; or NOT_FOUND.
static size_t partner_of(const Table *table, const Term *term, size_t column)
{
    if (term_count_columns(term) != 2 || !uses(table, term, column))
        return NOT_FOUND;
    for (size_t other = 0; other < table->width; other++)
        if (other != column && uses_as_category(table, term, other))
            return other;
    return NOT_FOUND;
}

static Term *term_of_effect(const Table *table, size_t effect)
{
    return header_term(table->columns[effect].name, TAG_EFFECT);
}

static void find_categories(EffectTerms *effects, const Table *table, size_t column)
{
    for (size_t i = 0; i < effects->all.count; i++) {
        Term *term = term_of_effect(table, effects->all.items[i]);
        if (uses_as_category(table, term, column))
            effects->is_category = true;
        if (effects->category == NOT_FOUND)
            effects->category = partner_of(table, term, column);
        term_free(term);
    }
}

// The category's own effect comes too, for it sets its levels' curves apart.
static bool is_drawn(const EffectTerms *effects, const Table *table, const Term *term,
                     size_t column)
{
    bool of_column = uses(table, term, column);
    bool of_category = effects->category != NOT_FOUND && uses(table, term, effects->category);
    if (of_column && of_category)
        return term_count_columns(term) == 2;
    return (of_column || of_category) && term_count_columns(term) == 1;
}

bool effect_terms_find(EffectTerms *effects, const Table *table, size_t column, Error *error)
{
    *effects = (EffectTerms){.category = NOT_FOUND};
    for (size_t effect = 0; effect < table->width; effect++)
        if (header_tag(table->columns[effect].name, NULL) == TAG_EFFECT)
            APPEND(effects->all.items, effects->all.count, effect);
    if (!effects->all.count)
        return fail(error,
                    "%s: no column is named effect(...)\n"
                    "Pass the table through rg-predict --explain.",
                    table->name);

    find_categories(effects, table, column);
    Text name = table->columns[column].name;
    for (size_t i = 0; i < effects->all.count; i++) {
        size_t effect = effects->all.items[i];
        Term *term = term_of_effect(table, effect);
        if (is_drawn(effects, table, term, column))
            APPEND(effects->own.items, effects->own.count, effect);
        else if (uses(table, term, column))
            context_note(table->context, "%s is left out, since it depends on more than %s",
                         SHOWN(table->columns[effect].name), SHOWN(name));
        term_free(term);
    }
    if (!effects->own.count)
        return fail(error,
                    "%s: no effect(...) is of %s alone, or of it and a category\n"
                    "Name one of the model's predictors with -x.",
                    table->name, SHOWN(name));
    return true;
}

void effect_terms_free(EffectTerms *effects)
{
    free(effects->all.items);
    free(effects->own.items);
}
