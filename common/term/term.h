// Terms as trees, and their text. rg-terms(7) gives the grammar.
#pragma once

#include "base/error.h"
#include "base/escape.h"

enum { DEEPEST_TERM = 64, MOST_TERM_PARTS = 4096 };

typedef enum {
    TERM_NUMBER,
    TERM_COLUMN,
    TERM_LITERAL, // text, on the right of = or !=
    TERM_OR,
    TERM_AND,
    TERM_NOT,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_IS,
    TERM_IS_NOT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_NEGATE,
    TERM_POWER,
    TERM_LOG,
    TERM_LOG10,
    TERM_LOG2,
    TERM_EXP,
    TERM_SQRT,
    TERM_ABS,
    TERM_FLOOR,
    TERM_MIN,
    TERM_MAX,
    TERM_POLY,
    TERM_CAT,
    TERM_KINDS,
} TermKind;

typedef struct Term Term;
struct Term {
    TermKind kind;
    double number;
    Text text;      // a column's name or a literal; owned
    bool bare;      // a literal written without quotes
    bool bracketed; // written in parentheses
    Term *left, *right;
};

// Each takes over the terms that it is given.
Term *term_new(TermKind kind, Term *left, Term *right);
Term *term_number(double number);
Term *term_column(Text name);
Term *term_is(Term *left, Text label);
Term *term_copy(const Term *term);
bool term_equal(const Term *a, const Term *b);
void term_set_text(Term *term, Text text);
void term_free(Term *term);

static inline bool term_is_condition(const Term *term)
{
    return term->kind >= TERM_OR && term->kind <= TERM_IS_NOT;
}

// Each returns NULL on a fault. The first stops at a comma, which it takes off `rest`.
Term *term_parse_item(Text *rest, Error *error);
Term *term_parse(Text text, Error *error);

// A header that is no term can only be a column's name.
Term *term_of_header(Text header);

// The canonical spelling: one line, which parses back to the same tree.
void term_spell(Buffer *out, const Term *term);
char *term_spelling(const Term *term);
