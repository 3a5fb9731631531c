// The words that our tools wrap round a term in a header, such as pred(DTS) and as_count(n).
#pragma once

#include "table/table.h"
#include "term/term.h"

typedef enum {
    WORD_PRED,
    WORD_PROB,
    WORD_LOGIT,
    WORD_LOW,
    WORD_HIGH,
    WORD_TRUTH,
    WORD_COUNT,
    WORD_TRIALS,
} HeaderWord;

const char *header_word_spelling(HeaderWord word);

// The term within WORD(...), which the caller frees; NULL if the header is anything else.
Term *header_term(Text header, HeaderWord word);

// The last column before `end` that is WORD(of), or WORD(anything) if `of` is NULL; or NOT_FOUND.
size_t header_find(const Table *table, HeaderWord word, const Term *of, size_t end);
