#include "sniff/figure.h"

#include <ctype.h>

#include "base/memory.h"
#include "csv/column.h"

enum { LONGEST_UNIT_WITH_BLANK = 5 }; // "sq ft" is a unit, but "Main St" is none

static size_t blank_length(Text text)
{
    static const char *const blanks[] = {" ", "\u00a0", "\u202f",
                                         "\xa0"}; // the last as Windows has it
    return text_prefix_length(text, blanks, COUNT_OF(blanks));
}

size_t spacer_length(Text text)
{
    static const char *const apostrophes[] = {"'", "\u2019"};
    return larger(blank_length(text), text_prefix_length(text, apostrophes, COUNT_OF(apostrophes)));
}

static size_t currency_length(Text text)
{
    static const char *const signs[] = {"$",      "US$",    "R$",     "A$",     "C$",
                                        "\u20ac", "\u00a3", "\u00a5", "\u20b9", "\u20a9"};
    static const char *const codes[] = {"USD", "EUR", "GBP", "CHF", "JPY",
                                        "AUD", "NOK", "SEK", "DKK"};
    size_t length = text_prefix_length(text, codes, COUNT_OF(codes));
    if (length && (length == text.length || blank_length(text_after(text, length))))
        return length; // but EUR6 is a label
    return text_prefix_length(text, signs, COUNT_OF(signs));
}

// Excel on Windows saves these signs as one byte, with which no character of UTF-8 starts.
static const char *windows_currency(Text text)
{
    switch (text.length ? text.bytes[0] : 0) {
    case '\x80': return "\u20ac";
    case '\xa3': return "\u00a3";
    case '\xa5': return "\u00a5";
    default: return NULL;
    }
}

bool is_currency(Text unit)
{
    return unit.length && currency_length(unit) == unit.length;
}

// Each take_ function takes what it has read off the front of `rest`.

static bool take(Text *rest, const char *prefix)
{
    if (!text_starts(*rest, prefix))
        return false;
    *rest = text_after(*rest, strlen(prefix));
    return true;
}

static bool take_blanks(Text *rest)
{
    size_t length = rest->length;
    while (blank_length(*rest))
        *rest = text_after(*rest, blank_length(*rest));
    return rest->length < length;
}

// Empty if there is none.
static Text take_currency(Text *rest)
{
    const char *sign = windows_currency(*rest);
    Text currency = sign ? text_of(sign) : (Text){rest->bytes, currency_length(*rest)};
    *rest = text_after(*rest, sign ? 1 : currency.length);
    return currency;
}

static void take_bound(Text *rest, Figure *figure)
{
    if (take(rest, "<=") || take(rest, "<") || take(rest, "\u2264"))
        figure->bound = '<';
    else if (take(rest, ">=") || take(rest, ">") || take(rest, "\u2265"))
        figure->bound = '>';
    take_blanks(rest);
}

// A minus, or brackets around all the rest.
static void take_sign(Text *rest, Figure *figure)
{
    if (figure->is_negative)
        return;
    if (rest->length > 2 && rest->bytes[rest->length - 1] == ')' && take(rest, "(")) {
        rest->length--;
        figure->is_negative = figure->in_brackets = true;
    } else if (take(rest, "-") || take(rest, "\u2212")) {
        figure->is_negative = true;
    } else {
        take(rest, "+");
    }
}

static void take_front(Text *rest, Figure *figure)
{
    take_bound(rest, figure);
    take_sign(rest, figure);
    figure->unit = take_currency(rest);
    if (!figure->unit.length)
        return;
    figure->unit_leads = true;
    take_blanks(rest);
    take_sign(rest, figure);
}

static bool has_digit_at(Text text, size_t at)
{
    return at < text.length && is_digit(text.bytes[at]);
}

// The length of the digit, mark or start of an exponent at the front; or 0.
static size_t figure_part_length(Text text)
{
    if (!text.length)
        return 0;
    char first = text.bytes[0];
    if (is_digit(first) || first == '.' || first == ',')
        return 1;
    size_t length = spacer_length(text);
    if (first == 'e' || first == 'E')
        length = text.length > 1 && (text.bytes[1] == '-' || text.bytes[1] == '+') ? 2 : 1;
    return has_digit_at(text, length) ? length : 0;
}

static bool can_be_unit(Text text)
{
    unsigned char first = (unsigned char)text.bytes[0];
    if (text.length > LONGEST_CELL_UNIT ||
        (isascii(first) && !isalpha(first) && !strchr("%$", first)))
        return false;
    if (text.length > LONGEST_UNIT_WITH_BLANK && text_has_any(text, " "))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (!text.bytes[i] || text.bytes[i] == '[' || text.bytes[i] == ']' || text.bytes[i] == ',')
            return false;
    return true;
}

// The accounting format of spreadsheets writes zero as a dash beside the currency.
static bool split_zero_of_money(Text cell, Figure *figure)
{
    bool dash_leads = take(&cell, "-");
    take_blanks(&cell);
    Text unit = take_currency(&cell);
    take_blanks(&cell);
    if (!unit.length || !text_is(cell, dash_leads ? "" : "-"))
        return false;
    *figure = (Figure){.digits = text_of("0"), .unit = unit, .is_money = true};
    return true;
}

bool figure_split(Text cell, Figure *figure)
{
    *figure = (Figure){0};
    Text rest = cell;
    if (!has_digit_at(rest, 0))
        take_front(&rest, figure);
    if (!has_digit_at(rest, 0) && !(has_digit_at(rest, 1) && strchr(".,", rest.bytes[0])))
        return split_zero_of_money(cell, figure);
    const char *first = rest.bytes;
    size_t part = figure_part_length(rest);
    while (part) {
        rest = text_after(rest, part);
        part = figure_part_length(rest);
    }
    figure->digits = text_between(first, rest.bytes);
    figure->unit_touches = !take_blanks(&rest);
    if (rest.length) {
        if (figure->unit.length || !can_be_unit(rest))
            return false;
        const char *sign = rest.length == 1 ? windows_currency(rest) : NULL;
        figure->unit = sign ? text_of(sign) : rest;
    }
    figure->is_money = is_currency(figure->unit);
    return true;
}
