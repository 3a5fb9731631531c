#include "term/parts.h"

#include "term/functions.h"

bool term_has_part(const Term *term, const Term *part)
{
    for (size_t i = 0; i < term->count; i++)
        if (term_has_part(term->arguments[i], part))
            return true;
    return term_equal(term, part);
}

static void replace_parts(Term *term, const Term *part, const Term *by)
{
    if (term_equal(term, part)) {
        term_replace(term, term_copy(by));
        return;
    }
    for (size_t i = 0; i < term->count; i++)
        replace_parts(term->arguments[i], part, by);
}

Term *term_with_part(const Term *term, const Term *part, const Term *by)
{
    Term *copy = term_copy(term);
    replace_parts(copy, part, by);
    return copy;
}

const Term *term_find_window(const Term *term)
{
    const Term *found = term->function && term->function->window ? term : NULL;
    for (size_t i = 0; !found && i < term->count; i++)
        found = term_find_window(term->arguments[i]);
    return found;
}
