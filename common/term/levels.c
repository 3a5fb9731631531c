#include "term/levels.h"

#include <limits.h>
#include <math.h>
#include <strings.h>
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

static bool is_ascii(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] & 0x80)
            return false;
    return true;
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
        return is_ascii(label) ? label : mapped(label, 0, scratch);
    scratch->length = 0;
    buffer_put_number(scratch, value);
    return buffer_text(scratch);
}

Text code_normalised(Text label, char point, Buffer *scratch)
{
    if (point == '.' || !number_read(label, point, &(double){0}))
        return is_ascii(label) ? label : mapped(label, 0, scratch);
    scratch->length = 0;
    buffer_put(scratch, label);
    char *comma = memchr(scratch->bytes, point, scratch->length);
    if (comma)
        *comma = '.';
    return buffer_text(scratch);
}

typedef struct {
    size_t level;
    double value; // 0 for all, unless all are numbers
    const char *label;
} SortKey;

static int compare_keys(const void *first, const void *second)
{
    const SortKey *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    int order = strcasecmp(a->label, b->label);
    return order ? order : strcmp(a->label, b->label);
}

size_t *levels_sorted(const Names *levels)
{
    SortKey *keys = NEW(SortKey, levels->count);
    bool all_numbers = true;
    for (size_t i = 0; i < levels->count; i++) {
        Text label = names_text(levels, i);
        keys[i] = (SortKey){i, -INFINITY, label.bytes};
        if (all_numbers && label.length)
            all_numbers = number_read(label, '.', &keys[i].value);
    }
    for (size_t i = 0; !all_numbers && i < levels->count; i++)
        keys[i].value = 0;
    qsort(keys, levels->count, sizeof *keys, compare_keys);
    size_t *order = NEW(size_t, levels->count);
    for (size_t i = 0; i < levels->count; i++)
        order[i] = keys[i].level;
    free(keys);
    return order;
}

static bool find_alike(const Names *levels, utf8proc_option_t ignored, size_t *first,
                       size_t *second)
{
    Names folded = {0};
    Buffer scratch = {0};
    bool found = false;
    for (size_t i = 0; !found && i < levels->count; i++) {
        Text label = mapped(names_text(levels, i), ignored, &scratch);
        while (ignored & UTF8PROC_STRIPCC && label.length &&
               strchr(" .", label.bytes[label.length - 1]))
            label.length--;
        *first = names_add(&folded, label);
        *second = i;
        found = *first != i;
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
    return find_alike(levels,
                      UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_STRIPCC,
                      first, second);
}

void label_cache_grow(LabelCache *cache)
{
    size_t count = cache->written.count - 1;
    APPEND(cache->code, count, UNRESOLVED);
}

void label_cache_free(LabelCache *cache)
{
    names_free(&cache->written);
    free(cache->code);
}

size_t label_cache_add_all(LabelCache *cache, FieldStrip fields, size_t rows, int32_t *codes)
{
    // Classes are mostly 0 and 1, and such labels need no hashing.
    int32_t of_one_byte[UCHAR_MAX + 1];
    for (size_t byte = 0; byte <= UCHAR_MAX; byte++)
        of_one_byte[byte] = UNRESOLVED;
    size_t empty = 0;
    for (size_t row = 0; row < rows; row++) {
        Text label = strip_text(fields, row);
        if (label.length == 1) {
            int32_t *number = &of_one_byte[(unsigned char)label.bytes[0]];
            if (*number == UNRESOLVED)
                *number = label_cache_add(cache, label);
            codes[row] = *number;
            continue;
        }
        if (!label.length)
            empty++;
        codes[row] = label_cache_add(cache, label);
    }
    return empty;
}

void label_cache_resolve(LabelCache *cache, char point, Names *levels, int32_t *codes, size_t count)
{
    Buffer scratch = {0};
    for (size_t i = 0; i < count; i++) {
        if (codes[i] == NO_LEVEL)
            continue;
        int32_t *code = &cache->code[codes[i]];
        if (*code == UNRESOLVED) {
            Text written = names_text(&cache->written, (size_t)codes[i]);
            *code = (int32_t)names_add(
                levels, label_or_code_normalised(written, cache->holds_codes, point, &scratch));
        }
        codes[i] = *code;
    }
    buffer_free(&scratch);
}
