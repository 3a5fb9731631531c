// Precedence climbing over the table in term.c.
#include "number/number.h"
#include "term/grammar.h"

typedef struct {
    Text whole, rest;
    size_t depth, parts;
    Error *error;
} Parser;

static Term *parse_binding(Parser *parser, unsigned least);

static Term *give_up(Parser *parser, Term *partial, const char *expected)
{
    error_set(parser->error, STATUS_USAGE,
              "in the term \"%s\": expected %s at %s%s%s\n"
              "A column whose name has odd characters stands in braces: log({CO(GT)}).",
              SHOWN(parser->whole), expected, parser->rest.length ? "\"" : "the end",
              SHOWN(parser->rest), parser->rest.length ? "\"" : "");
    term_free(partial);
    return NULL;
}

static void advance(Parser *parser, size_t length)
{
    parser->rest = text_after(parser->rest, length);
    while (parser->rest.length &&
           (is_blank(parser->rest.bytes[0]) || is_break(parser->rest.bytes[0])))
        parser->rest = text_after(parser->rest, 1);
}

static bool sees(const Parser *parser, const char *symbol)
{
    size_t word = name_length(text_of(symbol));
    return text_starts(parser->rest, symbol) && (!word || name_length(parser->rest) == word);
}

static bool accept(Parser *parser, const char *symbol)
{
    bool found = sees(parser, symbol);
    if (found)
        advance(parser, strlen(symbol));
    return found;
}

// Reads from an opening brace or quote to the closing one, which stands for itself when doubled.
static bool take_delimited(Parser *parser, char closing, Buffer *out)
{
    Buffer raw = {0};
    Text rest = text_after(parser->rest, 1);
    bool closed = false;
    while (rest.length && !closed) {
        bool doubled = rest.bytes[0] == closing && rest.length > 1 && rest.bytes[1] == closing;
        closed = rest.bytes[0] == closing && !doubled;
        buffer_put(&raw, (Text){rest.bytes, !closed});
        rest = text_after(rest, 1 + doubled);
    }
    unescape_text(out, buffer_text(&raw));
    buffer_free(&raw);
    advance(parser, parser->rest.length - rest.length);
    return closed;
}

static Term *parse_literal(Parser *parser, Term *left)
{
    bool quoted = sees(parser, "'") || sees(parser, "\"");
    Buffer label = {0};
    bool found = quoted && take_delimited(parser, parser->rest.bytes[0], &label);
    if (!quoted) {
        Text word = {parser->rest.bytes, 0};
        while (word.length < parser->rest.length && !strchr(" \t\r\n,()", word.bytes[word.length]))
            word.length++;
        buffer_put(&label, word);
        advance(parser, word.length);
        found = word.length;
    }
    Term *term = term_is(left, buffer_text(&label));
    term->right->bare = !quoted;
    buffer_free(&label);
    return found ? term : give_up(parser, term, quoted ? "a closing quote" : "a number or a label");
}

static Term *parse_number(Parser *parser)
{
    Text rest = parser->rest;
    size_t length = 0;
    for (; length < rest.length; length++) {
        char c = rest.bytes[length];
        bool exponent_sign =
            length && (c == '+' || c == '-') && (rest.bytes[length - 1] | 0x20) == 'e';
        if (!is_digit(c) && c != '.' && (c | 0x20) != 'e' && !exponent_sign)
            break;
    }
    double value;
    if (!number_read((Text){rest.bytes, length}, '.', &value))
        return give_up(parser, NULL, "a column or a number");
    advance(parser, length);
    return term_number(value);
}

// One level further in: inside brackets, or after a sign or a power.
static Term *parse_nested(Parser *parser, unsigned least)
{
    if (++parser->depth > DEEPEST_TERM) {
        error_set(parser->error, STATUS_USAGE,
                  "the term \"%s\" is nested past the limit of %d deep", SHOWN(parser->whole),
                  DEEPEST_TERM);
        return NULL;
    }
    Term *term = parse_binding(parser, least);
    parser->depth--;
    return term;
}

static Term *joined(TermKind kind, Term *left, Term *right)
{
    if (left && (right || syntax_of[kind].operands == 1))
        return term_new(kind, left, right);
    term_free(left);
    return NULL;
}

static Term *parse_call(Parser *parser, Text name)
{
    TermKind kind = TERM_LOG;
    while (kind < TERM_KINDS && !text_is(name, syntax_of[kind].symbol))
        kind++;
    if (kind == TERM_KINDS) {
        error_set(
            parser->error, STATUS_USAGE,
            "in the term \"%s\": there is no function %s\nThere are log, log10, log2, exp, sqrt, "
            "abs, floor, min, max, poly and cat. A column with an odd name stands in braces: {CO(GT)}.",
            SHOWN(parser->whole), SHOWN(name));
        return NULL;
    }
    Term *term = parse_nested(parser, BINDS_OR);
    if (syntax_of[kind].operands == 1)
        term = joined(kind, term, NULL);
    else if (term && !sees(parser, ","))
        return give_up(parser, term, "a second argument");
    for (int given = 1;
         term && (kind == TERM_MIN || kind == TERM_MAX || given < syntax_of[kind].operands) &&
         accept(parser, ",");
         given++)
        term = joined(kind, term, parse_nested(parser, BINDS_OR));
    return !term || accept(parser, ")") ? term : give_up(parser, term, "\")\"");
}

static Term *parse_operand(Parser *parser)
{
    if (accept(parser, "(")) {
        Term *term = parse_nested(parser, BINDS_OR);
        if (term)
            term->bracketed = true;
        return !term || accept(parser, ")") ? term : give_up(parser, term, "\")\"");
    }
    if (sees(parser, "{")) {
        Buffer name = {0};
        bool closed = take_delimited(parser, '}', &name);
        Term *term = term_column(buffer_text(&name));
        buffer_free(&name);
        return closed ? term : give_up(parser, term, "\"}\"");
    }
    Text name = {parser->rest.bytes, name_length(parser->rest)};
    if (!name.length || is_keyword(name))
        return parse_number(parser);
    advance(parser, name.length);
    return accept(parser, "(") ? parse_call(parser, name) : term_column(name);
}

// The longest infix operator that comes next, or TERM_KINDS.
static TermKind next_operator(const Parser *parser)
{
    TermKind found = TERM_KINDS;
    for (TermKind kind = TERM_OR; kind <= TERM_POWER; kind++)
        if (syntax_of[kind].operands == 2 && sees(parser, syntax_of[kind].symbol))
            found = kind; // <= follows < in the table
    return found;
}

static Term *parse_infix(Parser *parser, TermKind kind, Term *left)
{
    accept(parser, syntax_of[kind].symbol);
    if (kind == TERM_POWER)
        return joined(kind, left, parse_nested(parser, BINDS_SIGN));
    if (syntax_of[kind].binding == BINDS_COMPARISON &&
        syntax_of[left->kind].binding == BINDS_COMPARISON && !left->bracketed)
        return give_up(parser, left, "one comparison (write a<x and x<b)");
    if (kind != TERM_IS && kind != TERM_IS_NOT)
        return joined(kind, left, parse_binding(parser, syntax_of[kind].binding + 1));
    accept(parser, "="); // == as other languages have it
    Term *term = parse_literal(parser, left);
    if (term)
        term->kind = kind;
    return term;
}

static Term *parse_binding(Parser *parser, unsigned least)
{
    if (++parser->parts > MOST_TERM_PARTS) {
        error_set(parser->error, STATUS_USAGE,
                  "the term \"%s\" has more than the limit of %d parts", SHOWN(parser->whole),
                  MOST_TERM_PARTS);
        return NULL;
    }
    Term *term;
    if (least <= BINDS_NOT && accept(parser, "not"))
        term = joined(TERM_NOT, parse_nested(parser, BINDS_NOT), NULL);
    else if (accept(parser, "-"))
        term = joined(TERM_NEGATE, parse_nested(parser, BINDS_SIGN), NULL);
    else
        term = parse_operand(parser);
    for (TermKind kind;
         term && (kind = next_operator(parser)) != TERM_KINDS && syntax_of[kind].binding >= least;)
        term = parse_infix(parser, kind, term);
    return term;
}

static Term *parse_until(Text *rest, bool comma_ends, Error *error)
{
    Parser parser = {.whole = *rest, .rest = *rest, .error = error};
    advance(&parser, 0);
    Term *term = parse_binding(&parser, BINDS_OR);
    if (term && parser.rest.length && !(comma_ends && accept(&parser, ",")))
        return give_up(&parser, term, "an operator");
    *rest = parser.rest;
    return term;
}

Term *term_parse_item(Text *rest, Error *error)
{
    return parse_until(rest, true, error);
}

Term *term_parse(Text text, Error *error)
{
    return parse_until(&text, false, error);
}

Term *term_of_header(Text header)
{
    Error ignored;
    Term *term = term_parse(header, &ignored);
    if (term && term->kind != TERM_NUMBER)
        return term;
    term_free(term);
    return term_column(header);
}
