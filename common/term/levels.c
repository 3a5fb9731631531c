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

Text label_normalised(Text label, char point, Buffer *scratch)
{
    double value;
    if (!is_exact_number(label, point, &value))
        return text_is_ascii(label) ? label : mapped(label, 0, scratch);
    scratch->length = 0;
    buffer_put_number(scratch, value);
    return buffer_text(scratch);
}

Text code_normalised(Text label, char point, Buffer *scratch)
{
    if (point == '.' || !number_read(label, point, &(double){0}))
        return text_is_ascii(label) ? label : mapped(label, 0, scratch);
    scratch->length = 0;
    buffer_put(scratch, label);
    char *comma = memchr(scratch->bytes, point, scratch->length);
    if (comma)
        *comma = '.';
    return buffer_text(scratch);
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
