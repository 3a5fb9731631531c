#include "term/parts.h"

bool term_has_part(const Term *term, const Term *part)
{
    for (size_t i = 0; i < term->count; i++)
        if (term_has_part(term->arguments[i], part))
            return true;
    return term_equal(term, part);
}
