// Whatever parses must be spelt so as to parse to the same tree.
#include "term/term.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    Term *term = term_parse((Text){(const char *)data, size}, &error);
    if (!term)
        return 0;
    char *spelling = term_spelling(term);
    Term *again = term_parse(text_of(spelling), &error);
    if (!term_equal(term, again))
        abort();
    free(spelling);
    term_free(term);
    term_free(again);
    return 0;
}
