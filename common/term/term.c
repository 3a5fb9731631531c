#include <ctype.h>

#include "base/memory.h"
#include "number/number.h"
#include "term/grammar.h"
#include "term/levels.h"

const Syntax syntax_of[TERM_KINDS] = {
    [TERM_NUMBER] = {"", BINDS_WHOLE, 0},
    [TERM_COLUMN] = {"", BINDS_WHOLE, 0},
    [TERM_LITERAL] = {"", BINDS_WHOLE, 0},
    [TERM_OR] = {"or", BINDS_OR, 2},
    [TERM_AND] = {"and", BINDS_AND, 2},
    [TERM_NOT] = {"not", BINDS_NOT, 1},
    [TERM_LESS] = {"<", BINDS_COMPARISON, 2},
    [TERM_AT_MOST] = {"<=", BINDS_COMPARISON, 2},
    [TERM_GREATER] = {">", BINDS_COMPARISON, 2},
    [TERM_AT_LEAST] = {">=", BINDS_COMPARISON, 2},
    [TERM_IS] = {"=", BINDS_COMPARISON, 2},
    [TERM_IS_NOT] = {"!=", BINDS_COMPARISON, 2},
    [TERM_ADD] = {"+", BINDS_SUM, 2},
    [TERM_SUBTRACT] = {"-", BINDS_SUM, 2},
    [TERM_MULTIPLY] = {"*", BINDS_PRODUCT, 2},
    [TERM_DIVIDE] = {"/", BINDS_PRODUCT, 2},
    [TERM_NEGATE] = {"-", BINDS_SIGN, 1},
    [TERM_POWER] = {"^", BINDS_POWER, 2},
    [TERM_LOG] = {"log", BINDS_WHOLE, 1},
    [TERM_LOG10] = {"log10", BINDS_WHOLE, 1},
    [TERM_LOG2] = {"log2", BINDS_WHOLE, 1},
    [TERM_EXP] = {"exp", BINDS_WHOLE, 1},
    [TERM_SQRT] = {"sqrt", BINDS_WHOLE, 1},
    [TERM_ABS] = {"abs", BINDS_WHOLE, 1},
    [TERM_FLOOR] = {"floor", BINDS_WHOLE, 1},
    [TERM_MIN] = {"min", BINDS_WHOLE, 2},
    [TERM_MAX] = {"max", BINDS_WHOLE, 2},
    [TERM_POLY] = {"poly", BINDS_WHOLE, 2},
    [TERM_CAT] = {"cat", BINDS_WHOLE, 1},
};

size_t name_length(Text text)
{
    size_t length = 0;
    for (; length < text.length; length++) {
        unsigned char c = (unsigned char)text.bytes[length];
        if (!(isalpha(c) || c == '_' || c >= 0x80 || (length && (isdigit(c) || c == '.'))))
            break;
    }
    return length;
}

bool is_keyword(Text name)
{
    return text_is(name, "and") || text_is(name, "or") || text_is(name, "not");
}

Term *term_new(TermKind kind, Term *left, Term *right)
{
    Term *term = NEW(Term, 1);
    *term = (Term){.kind = kind, .left = left, .right = right};
    return term;
}

Term *term_number(double number)
{
    Term *term = term_new(TERM_NUMBER, NULL, NULL);
    term->number = number;
    return term;
}

void term_set_text(Term *term, Text text)
{
    char *copy = text_copy(text);
    free((char *)term->text.bytes);
    term->text = (Text){copy, text.length};
}

Term *term_column(Text name)
{
    Term *term = term_new(TERM_COLUMN, NULL, NULL);
    term_set_text(term, name);
    return term;
}

Term *term_is(Term *left, Text label)
{
    Term *literal = term_number(0);
    if (!label_is_number(label, &literal->number)) {
        literal->kind = TERM_LITERAL;
        term_set_text(literal, label);
    }
    return term_new(TERM_IS, left, literal);
}

Term *term_copy(const Term *term)
{
    if (!term)
        return NULL;
    Term *copy = term_new(term->kind, term_copy(term->left), term_copy(term->right));
    copy->number = term->number;
    copy->bare = term->bare;
    term_set_text(copy, term->text);
    return copy;
}

bool term_equal(const Term *a, const Term *b)
{
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && (a->kind != TERM_NUMBER || a->number == b->number) &&
           text_equal(a->text, b->text) && term_equal(a->left, b->left) &&
           term_equal(a->right, b->right);
}

void term_free(Term *term)
{
    if (!term)
        return;
    term_free(term->left);
    term_free(term->right);
    free((char *)term->text.bytes);
    free(term);
}
