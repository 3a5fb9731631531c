// Terms as trees, and their text. rg-terms(7) gives the grammar.
#pragma once

#include "base/error.h"
#include "base/escape.h"
#include "base/names.h"
#include "header/vocabulary.h"

enum { DEEPEST_TERM = 64, MOST_TERM_PARTS = 4096 };

typedef enum {
    TERM_NUMBER,
    TERM_COLUMN,
    TERM_LITERAL, // a label
    TERM_DATE,    // has its text, and its number of days
    TERM_EACH,    // the dot: each default predictor in turn
    TERM_CALL,

    // The operators.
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
    TERM_KINDS,
} TermKind;

typedef struct Function Function; // see functions.h

typedef struct Term Term;
struct Term {
    TermKind kind;
    const Function *function; // of a call or an operator
    double number;
    Text text;        // a column's name or a literal; owned
    bool bare;        // a literal written without quotes; or a cat() that was not written
    bool bracketed;   // written in parentheses
    Term **arguments; // or operands; owned
    size_t count;
};

// Each takes over the terms that it is given.
Term *term_number(double number);
Term *term_column(Text name);
Term *term_literal(Text label); // a number, if the label is one as we write it
Term *term_operation(TermKind kind, Term *left, Term *right); // `right` is NULL for one operand
Term *term_is(Term *left, Text label);
Term *term_call(const char *function, Term *first); // `first` may be NULL
void term_add_argument(Term *term, Term *argument);
void term_replace(Term *term, Term *by); // in place

Term *term_copy(const Term *term);
bool term_equal(const Term *a, const Term *b);
void term_set_text(Term *term, Text text);
void term_free(Term *term);

static inline bool term_is_condition(const Term *term)
{
    return term->kind >= TERM_OR && term->kind <= TERM_IS_NOT;
}

static inline bool term_is_comparison(const Term *term)
{
    return term->kind >= TERM_LESS && term->kind <= TERM_IS_NOT;
}

bool term_calls(const Term *term, const char *function);

// Whether it is a number, perhaps with a sign; if so, which.
bool term_is_constant(const Term *term, double *value);

// A literal or a number, as a label. The caller frees it.
char *term_label(const Term *literal);

// Whether the term, or any part of it, is of that kind; or is that column, in any case.
bool term_contains(const Term *term, TermKind kind);
bool term_uses(const Term *term, Text name);
size_t term_count_columns(const Term *term); // of different names

// What a product multiplies, in order. Any other term is its own one factor. The caller frees the
// list, which borrows them.
const Term **term_factors(const Term *term, size_t *count);

// Each returns NULL on a fault. The first stops at a comma, which it takes off `rest`.
Term *term_parse_item(Text *rest, Error *error);
Term *term_parse(Text text, Error *error);

// A header that is no term can only be a column's name.
Term *term_of_header(Text header);

// The canonical spelling: one line, which parses back to the same tree. The caller frees it.
void term_spell(Buffer *out, const Term *term);
char *term_spelling(const Term *term);

// The same for people to read, without the knots and the levels that it has learnt.
char *term_title(const Term *term);

// The header of a column that holds the term, within a tag or TAG_NONE. The caller frees it.
char *term_header(Tag tag, const Term *term);

// As names_add and names_find, with the term's spelling.
size_t names_add_term(Names *names, const Term *term);
size_t names_find_term(const Names *names, const Term *term);

// For the parser and the speller: the length of the plain name that starts the text, or 0.
size_t name_length(Text text);
bool is_keyword(Text name);
