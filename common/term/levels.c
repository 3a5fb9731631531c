#include "term/levels.h"

#include <math.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "number/number.h"

static bool is_exact_number(Text label, char point, double *value)
{
    enum { EXACT_DIGITS = 15 };
    if (!number_read(label, point, value))
        return false;
    *value += 0.0; // -0 is 0
    if (text_has_any(label, "E"))
        return text_has_any(label, ".,+-"); // 12E3 is likelier a name
    return label.length <= EXACT_DIGITS || text_has_any(label, ".,e");
}

bool label_is_number(Text label, double *value)
{
    return is_exact_number(label, '.', value);
}

// Bytes that are not UTF-8 stay as they are.
static Text mapped(Text label, utf8proc_option_t options, Buffer *scratch)
{
    utf8proc_uint8_t *result = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)label.bytes, (utf8proc_ssize_t)label.length, &result,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | options);
    scratch->length = 0;
    buffer_put(scratch, length < 0 ? label : (Text){(char *)result, (size_t)length});
    free(result);
    return buffer_text(scratch);
}

int label_truth(Text label)
{
    if (label.length == strlen("true") && text_equal_ignoring_case(label, text_of("true")))
        return 1;
    if (label.length == strlen("false") && text_equal_ignoring_case(label, text_of("false")))
        return 0;
    return -1;
}

enum { TRUTH_CASES = 3 };
static const char *const truth_spellings[2][TRUTH_CASES] = {{"false", "False", "FALSE"},
                                                            {"true", "True", "TRUE"}};

// A mixture of cases, as in tRUE, becomes lower case, so that only three spellings remain.
static Text word_normalised(Text label, Buffer *scratch)
{
    int truth = label_truth(label);
    if (truth < 0)
        return text_is_ascii(label) ? label : mapped(label, 0, scratch);
    for (size_t i = 0; i < TRUTH_CASES; i++)
        if (text_is(label, truth_spellings[truth][i]))
            return label;
    scratch->length = 0;
    buffer_puts(scratch, truth_spellings[truth][0]);
    return buffer_text(scratch);
}

Text label_normalised(Text label, char point, Buffer *scratch)
{
    double value;
    if (!is_exact_number(label, point, &value))
        return word_normalised(label, scratch);
    scratch->length = 0;
    buffer_put_number(scratch, value);
    return buffer_text(scratch);
}

Text code_normalised(Text label, char point, Buffer *scratch)
{
    if (point == '.' || !number_read(label, point, &(double){0}))
        return word_normalised(label, scratch);
    scratch->length = 0;
    buffer_put(scratch, label);
    char *comma = memchr(scratch->bytes, point, scratch->length);
    if (comma)
        *comma = '.';
    return buffer_text(scratch);
}

bool label_has_truth(Text label)
{
    while (label.length)
        if (label_truth(text_cut(&label, ':')) >= 0)
            return true;
    return false;
}

// Looks for `start` followed by each spelling of `rest`, whose parts have colons between them.
static size_t find_respelt(const Names *levels, Buffer *start, Text rest, bool takes_digits)
{
    if (!rest.length)
        return names_find(levels, buffer_text(start));
    const char *end = rest.bytes + rest.length;
    Text part = text_cut(&rest, ':');
    int truth = label_truth(part);
    if (takes_digits && (text_is(part, "0") || text_is(part, "1")))
        truth = part.bytes[0] - '0';
    size_t length = start->length, spellings = truth < 0 ? 1 : 1 + TRUTH_CASES;
    for (size_t i = 0; i < spellings; i++) {
        start->length = length;
        buffer_put(start, i ? text_of(truth_spellings[truth][i - 1]) : part);
        if (part.bytes + part.length < end)
            buffer_put_char(start, ':');
        size_t level = find_respelt(levels, start, rest, takes_digits);
        if (level != NOT_FOUND)
            return level;
    }
    return NOT_FOUND;
}

static size_t find_level(const Names *levels, Text label, bool takes_digits)
{
    enum { MOST_PARTS = 8 }; // of a product; each may multiply the spellings by four
    size_t level = names_find(levels, label), parts = 0;
    if (level != NOT_FOUND || !(takes_digits || label_has_truth(label)))
        return level;
    for (Text rest = label; rest.length; text_cut(&rest, ':'))
        parts++;
    Buffer spelling = {0};
    if (parts <= MOST_PARTS)
        level = find_respelt(levels, &spelling, label, takes_digits);
    buffer_free(&spelling);
    return level;
}

size_t levels_find(const Names *levels, Text label)
{
    return find_level(levels, label, false);
}

size_t levels_find_in_model(const Names *levels, Text label)
{
    return find_level(levels, label, true);
}

size_t levels_add(Names *levels, Text label)
{
    size_t level = label_has_truth(label) ? levels_find(levels, label) : NOT_FOUND;
    return level == NOT_FOUND ? names_add(levels, label) : level;
}

void levels_add_all(Names *levels, const Names *more)
{
    for (size_t i = 0; i < more->count; i++)
        levels_add(levels, names_text(more, i));
}

static bool is_printable_ascii(char c)
{
    return c >= ' ' && c <= '~';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

// Whether no folding would change it.
static bool is_folded(Text label)
{
    for (size_t i = 0; i < label.length; i++)
        if (!is_printable_ascii(label.bytes[i]) || is_capital(label.bytes[i]))
            return false;
    return !label.length || !strchr(" .", label.bytes[label.length - 1]);
}

static bool all_are_folded(const Names *levels)
{
    for (size_t i = 0; i < levels->count; i++)
        if (!is_folded(names_text(levels, i)))
            return false;
    return true;
}

// As `mapped` does, where the options fold case; but quick for plain ASCII.
static Text folded_label(Text label, utf8proc_option_t options, Buffer *scratch)
{
    scratch->length = 0;
    for (size_t i = 0; i < label.length; i++) {
        char c = label.bytes[i];
        if (!is_printable_ascii(c))
            return mapped(label, options, scratch);
        buffer_put_char(scratch, (char)(is_capital(c) ? c - 'A' + 'a' : c));
    }
    return buffer_text(scratch);
}

static const utf8proc_option_t LOOKS =
    UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_STRIPCC;

static Text without(Text label, utf8proc_option_t ignored, Buffer *scratch)
{
    label = folded_label(label, ignored, scratch);
    while (ignored & UTF8PROC_STRIPCC && label.length &&
           strchr(" .", label.bytes[label.length - 1]))
        label.length--;
    return label;
}

Text label_looks(Text label, Buffer *scratch)
{
    return without(label, LOOKS, scratch);
}

bool labels_differ_only_in_case(Text a, Text b)
{
    if (a.length != b.length || text_equal(a, b))
        return false;
    if (text_is_ascii(a) || text_is_ascii(b))
        return text_equal_ignoring_case(a, b);
    Buffer first = {0}, second = {0};
    bool same =
        text_equal(mapped(a, UTF8PROC_CASEFOLD, &first), mapped(b, UTF8PROC_CASEFOLD, &second));
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

static bool find_alike(const Names *levels, utf8proc_option_t ignored, size_t *first,
                       size_t *second)
{
    if (all_are_folded(levels))
        return false;
    Names folded = {0};
    Buffer scratch = {0};
    bool found = false;
    for (size_t i = 0; i < levels->count; i++) {
        *first = names_add(&folded, without(names_text(levels, i), ignored, &scratch));
        *second = i;
        found = *first != i;
        if (found)
            break;
    }
    names_free(&folded);
    buffer_free(&scratch);
    return found;
}

bool levels_differ_in_case(const Names *levels, size_t *first, size_t *second)
{
    return find_alike(levels, UTF8PROC_CASEFOLD, first, second);
}

bool levels_look_alike(const Names *levels, size_t *first, size_t *second)
{
    return find_alike(levels, LOOKS, first, second);
}
