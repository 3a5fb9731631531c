#include <ctype.h>
#include <math.h>

#include "base/memory.h"
#include "base/names.h"
#include "number/number.h"
#include "term/functions.h"
#include "term/levels.h"

size_t name_length(Text text)
{
    size_t length = 0;
    while (length < text.length) {
        unsigned char c = (unsigned char)text.bytes[length];
        bool may_start = isalpha(c) || c == '_' || c >= 0x80;
        bool may_follow = isdigit(c) || c == '.';
        if (!may_start && !(length && may_follow))
            break;
        length++;
    }
    return length;
}

bool is_keyword(Text name)
{
    return text_is(name, "and") || text_is(name, "or") || text_is(name, "not");
}

static Term *term_new(TermKind kind)
{
    Term *term = NEW(Term, 1);
    term->kind = kind;
    return term;
}

// As the parser has it, a negative number is a sign and a number.
Term *term_number(double number)
{
    Term *term = term_new(TERM_NUMBER);
    term->number = fabs(number);
    return number < 0 ? term_operation(TERM_NEGATE, term, NULL) : term;
}

void term_set_text(Term *term, Text text)
{
    char *copy = text_copy(text);
    free((char *)term->text.bytes);
    term->text = (Text){copy, text.length};
}

Term *term_column(Text name)
{
    Term *term = term_new(TERM_COLUMN);
    term_set_text(term, name);
    return term;
}

Term *term_literal(Text label)
{
    Term *term = term_new(TERM_NUMBER);
    if (!label_is_number(label, &term->number) || !text_is(label, SHOWN_NUMBER(term->number))) {
        *term = (Term){.kind = TERM_LITERAL};
        term_set_text(term, label);
    }
    return term;
}

void term_add_argument(Term *term, Term *argument)
{
    APPEND(term->arguments, term->count, argument);
}

Term *term_operation(TermKind kind, Term *left, Term *right)
{
    Term *term = term_new(kind);
    term->function = &operators[kind].function;
    term_add_argument(term, left);
    if (right)
        term_add_argument(term, right);
    return term;
}

Term *term_is(Term *left, Text label)
{
    return term_operation(TERM_IS, left, term_literal(label));
}

Term *term_call(const char *function, Term *first)
{
    Term *term = term_new(TERM_CALL);
    term->function = function_named(text_of(function));
    if (first)
        term_add_argument(term, first);
    return term;
}

void term_replace(Term *term, Term *by)
{
    Term old = *term;
    *term = *by;
    *by = old;
    term_free(by);
}

Term *term_copy(const Term *term)
{
    Term *copy = term_new(term->kind);
    copy->function = term->function;
    copy->number = term->number;
    copy->bare = term->bare;
    copy->bracketed = term->bracketed;
    term_set_text(copy, term->text);
    for (size_t i = 0; i < term->count; i++)
        term_add_argument(copy, term_copy(term->arguments[i]));
    return copy;
}

bool term_equal(const Term *a, const Term *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->function != b->function || a->count != b->count)
        return false;
    if (a->number != b->number || !text_equal(a->text, b->text))
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!term_equal(a->arguments[i], b->arguments[i]))
            return false;
    return true;
}

void term_free(Term *term)
{
    if (!term)
        return;
    for (size_t i = 0; i < term->count; i++)
        term_free(term->arguments[i]);
    free(term->arguments);
    free((char *)term->text.bytes);
    free(term);
}

bool term_calls(const Term *term, const char *function)
{
    return term->kind == TERM_CALL && strcmp(term->function->name, function) == 0;
}

bool term_is_constant(const Term *term, double *value)
{
    bool is_negated = term->kind == TERM_NEGATE;
    const Term *number = is_negated ? term->arguments[0] : term;
    *value = is_negated ? -number->number : number->number;
    return number->kind == TERM_NUMBER;
}

char *term_label(const Term *literal)
{
    if (literal->kind == TERM_NUMBER)
        return text_copy(text_of(SHOWN_NUMBER(literal->number)));
    Buffer scratch = {0};
    char *label = text_copy(code_normalised(literal->text, '.', &scratch));
    buffer_free(&scratch);
    return label;
}

bool term_contains(const Term *term, TermKind kind)
{
    for (size_t i = 0; i < term->count; i++)
        if (term_contains(term->arguments[i], kind))
            return true;
    return term->kind == kind;
}

bool term_uses(const Term *term, Text name)
{
    for (size_t i = 0; i < term->count; i++)
        if (term_uses(term->arguments[i], name))
            return true;
    return term->kind == TERM_COLUMN && text_equal_ignoring_case(term->text, name);
}

static void add_columns(const Term *term, Names *names)
{
    if (term->kind == TERM_COLUMN)
        names_add(names, term->text);
    for (size_t i = 0; i < term->count; i++)
        add_columns(term->arguments[i], names);
}

size_t term_count_columns(const Term *term)
{
    Names names = {0};
    add_columns(term, &names);
    size_t count = names.count;
    names_free(&names);
    return count;
}

static void add_factors(const Term *term, const Term ***factors, size_t *count)
{
    if (term->kind != TERM_MULTIPLY) {
        APPEND(*factors, *count, term);
        return;
    }
    add_factors(term->arguments[0], factors, count);
    add_factors(term->arguments[1], factors, count);
}

const Term **term_factors(const Term *term, size_t *count)
{
    const Term **factors = NULL;
    *count = 0;
    add_factors(term, &factors, count);
    return factors;
}
