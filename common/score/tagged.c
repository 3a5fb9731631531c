#include "score/tagged.h"

Term *header_term(Text header, Tag tag)
{
    Text inside;
    if (header_tag(header, &inside) != tag)
        return NULL;
    return term_of_header(inside);
}

size_t header_find(const Table *table, Tag tag, const Term *of, size_t end)
{
    for (size_t column = end; column--;) {
        Term *term = header_term(table->columns[column].name, tag);
        bool matches = term && (!of || term_equal(term, of));
        term_free(term);
        if (matches)
            return column;
    }
    return NOT_FOUND;
}
