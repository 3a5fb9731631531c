// What the parser and the speller must agree on.
#pragma once

#include "term/term.h"

typedef enum {
    BINDS_OR = 1,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER,
    BINDS_WHOLE, // names, numbers and calls
} Binding;

typedef struct {
    const char *symbol;
    Binding binding;
    int operands;
} Syntax;

extern const Syntax syntax_of[TERM_KINDS];

size_t name_length(Text text); // of the plain name that starts the text, or 0
bool is_keyword(Text name);
