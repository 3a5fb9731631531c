#include "raw_terms.h"

#include "term/program.h"

// Definitions that each use the one before twice would double without end.
enum { MOST_RAW_PARTS = 16 * MOST_TERM_PARTS };

typedef struct {
    const Strings *definitions;
    size_t parts;
    Error *error;
} Expansion;

// A term sees the first `visible` definitions, and the last of a name.
static bool expand(Expansion *expansion, Term *term, size_t visible)
{
    expansion->parts++;
    if (expansion->parts > MOST_RAW_PARTS)
        return fail(expansion->error,
                    "with each --let written out, a term passes the limit of 65,536 parts");
    for (size_t i = 0; i < term->count; i++)
        if (!expand(expansion, term->arguments[i], visible))
            return false;
    if (term->kind != TERM_COLUMN)
        return true;
    for (size_t place = visible; place--;) {
        Text definition = text_of(expansion->definitions->items[place]);
        Term *name = definition_cut_name(&definition);
        bool is_its_name = text_equal_ignoring_case(name->text, term->text);
        term_free(name);
        if (!is_its_name)
            continue;
        Term *meaning = term_parse(definition, expansion->error);
        if (!meaning)
            return fail(expansion->error, "the model's recipe is damaged");
        term_replace(term, meaning);
        return expand(expansion, term, place);
    }
    return true;
}

Term *term_in_raw_columns(const Design *design, const Term *term, Error *error)
{
    Expansion expansion = {&design->recipe.steps[RECIPE_LET], 0, error};
    Term *copy = term_copy(term);
    if (expand(&expansion, copy, expansion.definitions->count))
        return copy;
    term_free(copy);
    return NULL;
}
