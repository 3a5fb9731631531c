#include "score/vocabulary.h"

static const char *const spellings[] = {
    [WORD_PRED] = "pred",      [WORD_PROB] = "prob",        [WORD_LOGIT] = "logit",
    [WORD_LOW] = "low",        [WORD_HIGH] = "high",        [WORD_TRUTH] = "truth",
    [WORD_COUNT] = "as_count", [WORD_TRIALS] = "as_trials",
};

const char *header_word_spelling(HeaderWord word)
{
    return spellings[word];
}

Term *header_term(Text header, HeaderWord word)
{
    Text inside;
    if (!term_unwrap(header, spellings[word], &inside))
        return NULL;
    return term_of_header(inside);
}

size_t header_find(const Table *table, HeaderWord word, const Term *of, size_t end)
{
    for (size_t column = end; column--;) {
        Term *term = header_term(table->columns[column].name, word);
        bool matches = term && (!of || term_equal(term, of));
        term_free(term);
        if (matches)
            return column;
    }
    return NOT_FOUND;
}
