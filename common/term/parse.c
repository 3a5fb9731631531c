// Precedence climbing over the tables in functions.c. A function that returns a term returns NULL
// on a fault, and has then freed any that it was given.
#include "base/memory.h"
#include "number/date.h"
#include "number/number.h"
#include "term/functions.h"
#include "term/levels.h"

typedef struct {
    Text whole, rest;
    size_t depth, parts;
    const char *after_label; // where the last label without quotes ended
    Error *error;
} Parser;

static Term *parse_binding(Parser *parser, Binding least);

// Most faults are habits from other languages, and show in what comes next.
static const char *remedy_at(const Parser *parser)
{
    static const struct {
        const char *starts, *remedy;
    } habits[] = {
        {"&|!", "Conditions are joined with the words and, or and not."},
        {"*", "A power is written x^2."},
        {":", "A product is written a*b."},
        {"~", "Give the target to -y, and the predictors to -x with commas between them."},
        {"%$,", "A number is written plainly: 10 for 10%, and 1200 for $1,200."},
    };
    Text rest = parser->rest;
    if (text_starts(rest, "in ") || text_starts(rest, "in(") || text_starts(rest, "%in%"))
        return "Test each label: ZONE=upper or ZONE=lower.";
    if (parser->after_label && rest.bytes == parser->after_label && name_length(rest))
        return "A label with blanks stands in quotes: ZONE='upper sand'.";
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (rest.length && strchr(habits[i].starts, rest.bytes[0]))
            return habits[i].remedy;
    return "A column whose name has odd characters stands in braces: log({CO(GT)}).";
}

static Term *give_up(Parser *parser, Term *partial, const char *expected)
{
    const char *quote = parser->rest.length ? "\"" : "";
    error_set(parser->error, STATUS_USAGE, "in the term \"%s\": expected %s at %s%s%s\n%s",
              SHOWN(parser->whole), expected, quote,
              parser->rest.length ? SHOWN(parser->rest) : "the end", quote, remedy_at(parser));
    term_free(partial);
    return NULL;
}

// Takes so many bytes, and the blanks after them.
static void advance(Parser *parser, size_t length)
{
    parser->rest = text_after_white_space(text_after(parser->rest, length));
}

// A word must be whole: "or" is not seen in "order".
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

static bool sees_quote(const Parser *parser)
{
    return sees(parser, "'") || sees(parser, "\"");
}

// Reads from an opening brace or quote to the closing one, which stands for itself when doubled.
static bool take_delimited(Parser *parser, char closing, Buffer *out)
{
    Buffer raw = {0};
    Text rest = text_after(parser->rest, 1);
    bool closed = false;
    while (rest.length && !closed) {
        char c = rest.bytes[0];
        rest = text_after(rest, 1);
        if (c == closing && rest.length && rest.bytes[0] == closing)
            rest = text_after(rest, 1);
        else if (c == closing)
            closed = true;
        if (!closed)
            buffer_put_char(&raw, c);
    }
    unescape_text(out, buffer_text(&raw));
    buffer_free(&raw);
    advance(parser, parser->rest.length - rest.length);
    return closed;
}

static Term *parse_quoted(Parser *parser)
{
    Buffer label = {0};
    bool closed = take_delimited(parser, parser->rest.bytes[0], &label);
    Term *term = term_literal(buffer_text(&label));
    buffer_free(&label);
    return closed ? term : give_up(parser, term, "a closing quote");
}

// Up to a blank, a comma or a bracket.
static Text bare_word(Text text)
{
    size_t length = 0;
    while (length < text.length && !strchr(" \t\r\n,()", text.bytes[length]))
        length++;
    return (Text){text.bytes, length};
}

// Where only a label can stand.
static Term *parse_label(Parser *parser)
{
    if (sees_quote(parser))
        return parse_quoted(parser);
    Text word = bare_word(parser->rest);
    if (!word.length)
        return give_up(parser, NULL, "a number or a label");
    Term *term = term_literal(word);
    // Such as 1.0 keeps its text, in case it proves to be compared with codes.
    if (label_is_number(word, &term->number))
        term->kind = TERM_NUMBER;
    term->bare = true;
    advance(parser, word.length);
    parser->after_label = parser->rest.bytes;
    return term;
}

static Term *parse_date(Parser *parser, size_t length)
{
    Term *term = term_column((Text){parser->rest.bytes, length});
    term->kind = TERM_DATE;
    IsoDate date;
    if (!date_read_iso(term->text, &date))
        return give_up(parser, term, "a date that exists");
    term->number = date.days;
    advance(parser, length);
    return term;
}

// The length of the 2024-01-31, perhaps with a time, that starts the text; or 0.
static size_t date_length(Text text)
{
    static const char pattern[] = "0000-00-00";
    size_t length = strlen(pattern);
    if (!text_starts_like(text, pattern))
        return 0;
    if (length == text.length)
        return length;
    char next = text.bytes[length];
    if (next == 'T')
        return bare_word(text).length;
    Text after = text_after(text, length + 1);
    if (next == ' ' && after.length && is_digit(after.bytes[0]))
        return length + 1 + bare_word(after).length;
    return is_digit(next) || next == '.' || next == 'e' ? 0 : length;
}

static size_t number_length(Text text)
{
    size_t length = 0;
    while (length < text.length) {
        char c = text.bytes[length];
        bool is_exponent_sign =
            length && (c == '+' || c == '-') && strchr("eE", text.bytes[length - 1]);
        if (!is_digit(c) && c != '.' && c != 'e' && c != 'E' && !is_exponent_sign)
            break;
        length++;
    }
    return length;
}

// A number, a date, or the dot.
static Term *parse_figure(Parser *parser)
{
    if (date_length(parser->rest))
        return parse_date(parser, date_length(parser->rest));
    Text figure = {parser->rest.bytes, number_length(parser->rest)};
    double value = 0;
    bool is_dot = text_is(figure, ".");
    if (!is_dot && !number_read(figure, '.', &value))
        return give_up(parser, NULL, "a column or a number");
    advance(parser, figure.length);
    Term *term = term_number(value);
    if (is_dot)
        term->kind = TERM_EACH;
    return term;
}

// One level further in: inside brackets, or after a sign or a power.
static Term *parse_nested(Parser *parser, Binding least)
{
    if (parser->depth == DEEPEST_TERM) {
        error_set(parser->error, STATUS_USAGE,
                  "the term \"%s\" is nested past the limit of %d deep", SHOWN(parser->whole),
                  DEEPEST_TERM);
        return NULL;
    }
    parser->depth++;
    Term *term = parse_binding(parser, least);
    parser->depth--;
    return term;
}

// Ours for a function of R, pandas or a spreadsheet, or for a misspelt one; or NULL.
static const char *function_meant(Text name)
{
    static const char *const others[][2] = {
        {"factor|as.factor|C", "cat"},    {"ln|LN|np.log", "log"}, {"ifelse|np.where", "if"},
        {"is.na|isna|isnull", "missing"}, {"ns|bs|s", "spline"},   {"fillna|ifnull", "coalesce"},
        {"qcut|pd.qcut|ntile", "bins"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        for (Text rest = text_of(others[i][0]); rest.length;)
            if (text_equal(text_cut(&rest, '|'), name))
                return others[i][1];
    Names known = {0};
    for (const Function *function = functions; function->name; function++)
        names_add(&known, text_of(function->name));
    size_t nearest = names_nearest(&known, name);
    names_free(&known);
    return nearest == NOT_FOUND ? NULL : functions[nearest].name;
}

static Term *fail_on_function(Parser *parser, Text name)
{
    const char *meant = function_meant(name);
    Buffer hint = {0};
    if (meant)
        buffer_printf(&hint, "Did you mean %s? ", meant);
    error_set(
        parser->error, STATUS_USAGE,
        "in the term \"%s\": there is no function %s\n"
        "%sThey are listed in rg-terms(7). A column with an odd name stands in braces: {CO(GT)}.",
        SHOWN(parser->whole), SHOWN(name), buffer_string(&hint));
    buffer_free(&hint);
    return NULL;
}

static Term *parse_arguments(Parser *parser, Term *call)
{
    const Function *function = call->function;
    if (accept(parser, ")"))
        return call;
    do {
        bool is_label = function->literals_from && call->count >= function->literals_from;
        Term *argument = is_label ? parse_label(parser) : parse_nested(parser, BINDS_OR);
        if (!argument) {
            term_free(call);
            return NULL;
        }
        term_add_argument(call, argument);
    } while (accept(parser, ","));
    return accept(parser, ")") ? call : give_up(parser, call, "\")\"");
}

static bool check_arguments(const Term *call, Error *error)
{
    const Function *function = call->function;
    if (call->count < function->fewest || call->count > function->most)
        return fail_usage(error, "%s() cannot take %zu argument%s\nIt is used as in %s.",
                          function->name, call->count, plural(call->count), function->example);
    size_t end =
        function->literals_from ? smaller(function->literals_from, call->count) : call->count;
    for (size_t place = 0; place < end; place++)
        if (!argument_varies(function, place) &&
            !term_is_constant(call->arguments[place], &(double){0}))
            return fail_usage(error,
                              "argument %zu of %s() must be a plain number\nIt is used as in %s.",
                              place + 1, function->name, function->example);
    return !function->check || function->check(call, error);
}

static Term *parse_call(Parser *parser, Text name)
{
    const Function *function = function_named(name);
    if (!function)
        return fail_on_function(parser, name);
    Term *call = parse_arguments(parser, term_call(function->name, NULL));
    if (call && !check_arguments(call, parser->error)) {
        error_prefix(parser->error, "in the term \"%s\": ", SHOWN(parser->whole));
        term_free(call);
        return NULL;
    }
    return call;
}

static Term *parse_bracketed(Parser *parser)
{
    Term *term = parse_nested(parser, BINDS_OR);
    if (!term)
        return NULL;
    term->bracketed = true;
    return accept(parser, ")") ? term : give_up(parser, term, "\")\"");
}

static Term *parse_braced(Parser *parser)
{
    Buffer name = {0};
    bool closed = take_delimited(parser, '}', &name);
    Term *term = term_column(buffer_text(&name));
    buffer_free(&name);
    return closed ? term : give_up(parser, term, "\"}\"");
}

static Term *parse_operand(Parser *parser)
{
    if (accept(parser, "("))
        return parse_bracketed(parser);
    if (sees(parser, "{"))
        return parse_braced(parser);
    if (sees_quote(parser)) {
        // Among terms a number has no sign of its own.
        Term *literal = parse_quoted(parser);
        if (literal && literal->kind == TERM_NUMBER)
            term_replace(literal, term_number(literal->number));
        return literal;
    }
    Text name = {parser->rest.bytes, name_length(parser->rest)};
    if (!name.length || is_keyword(name))
        return parse_figure(parser);
    advance(parser, name.length);
    return accept(parser, "(") ? parse_call(parser, name) : term_column(name);
}

static Term *parse_prefixed(Parser *parser, TermKind kind)
{
    Term *operand = parse_nested(parser, operators[kind].binding);
    return operand ? term_operation(kind, operand, NULL) : NULL;
}

// The longest operator of two operands that comes next, or TERM_KINDS.
static TermKind next_operator(const Parser *parser)
{
    TermKind found = TERM_KINDS;
    for (TermKind kind = TERM_OR; kind < TERM_KINDS; kind++)
        if (operators[kind].function.most == 2 && sees(parser, operators[kind].function.name))
            found = kind; // <= follows < in the table
    return found;
}

static Term *parse_right_operand(Parser *parser, TermKind kind)
{
    if (kind == TERM_POWER)
        return parse_nested(parser, BINDS_SIGN);
    if (kind != TERM_IS && kind != TERM_IS_NOT)
        return parse_binding(parser, operators[kind].binding + 1);
    accept(parser, "="); // == as other languages have it
    return parse_label(parser);
}

static Term *parse_infix(Parser *parser, TermKind kind, Term *left)
{
    accept(parser, operators[kind].function.name);
    if (operators[kind].binding == BINDS_COMPARISON && term_is_comparison(left) && !left->bracketed)
        return give_up(parser, left, "one comparison (write a<x and x<b)");
    Term *right = parse_right_operand(parser, kind);
    if (right)
        return term_operation(kind, left, right);
    term_free(left);
    return NULL;
}

// A term whose operators all bind at least so tightly.
static Term *parse_binding(Parser *parser, Binding least)
{
    if (++parser->parts > MOST_TERM_PARTS) {
        error_set(parser->error, STATUS_USAGE,
                  "the term \"%s\" has more than the limit of %d parts", SHOWN(parser->whole),
                  MOST_TERM_PARTS);
        return NULL;
    }
    Term *term;
    if (least <= BINDS_NOT && accept(parser, "not"))
        term = parse_prefixed(parser, TERM_NOT);
    else if (accept(parser, "-"))
        term = parse_prefixed(parser, TERM_NEGATE);
    else
        term = parse_operand(parser);
    while (term) {
        TermKind kind = next_operator(parser);
        if (kind == TERM_KINDS || operators[kind].binding < least)
            break;
        term = parse_infix(parser, kind, term);
    }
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
    bool is_lone_value = term && term->kind != TERM_COLUMN && !term->count;
    if (term && !is_lone_value && !term_contains(term, TERM_EACH))
        return term;
    term_free(term);
    return term_column(header);
}
