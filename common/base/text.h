// Text is bytes: a borrowed span, and a buffer that grows.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/system.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef struct {
    const char *bytes;
    size_t length;
} Text;

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.bytes + skipped, text.length - skipped};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(Text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline Text without_byte_order_mark(Text text)
{
    return text_starts(text, BYTE_ORDER_MARK) ? text_after(text, strlen(BYTE_ORDER_MARK)) : text;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool text_has_any(Text text, const char *characters);
bool text_equal_ignoring_case(Text a, Text b);     // of ASCII letters
bool text_is_any_of(Text text, const char *words); // of "a|b|c", in any case
bool text_is_ascii(Text text);
Text text_trim(Text text);
Text text_after_white_space(Text text); // blanks and line breaks
char *text_copy(Text text);             // ends with a NUL; the caller frees it
char *text_bare_upper(Text text); // such a copy, in capitals and without blanks or punctuation

// The length of the first of them that starts the text, or 0.
static inline size_t text_prefix_length(Text text, const char *const *prefixes, size_t count)
{
    if (!text.length)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (text.bytes[0] == prefixes[i][0] && text_starts(text, prefixes[i]))
            return strlen(prefixes[i]);
    return 0;
}

// Whether it starts with the pattern, in which 0 stands for any digit.
bool text_starts_like(Text text, const char *pattern);

// Returns what stands before the first `separator`, and leaves in `rest` what follows it.
Text text_cut(Text *rest, char separator);

// Takes one line, without its LF, CRLF or CR, off the front of `rest`.
Text text_cut_line(Text *rest);
size_t text_count_lines(Text text); // the line ends in it

// The place of `word` among "a|b|c", counted from 1; or 0.
int choice_number(const char *choices, const char *word);

// A list of borrowed strings.
typedef struct {
    const char **items;
    size_t count;
} Strings;

// Vector code reads and writes past the end of a buffer's text, by this much at most.
enum { BUFFER_SLACK = 128 };

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

// Makes room for `extra` more bytes, and returns where they go.
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (buffer->length + extra + BUFFER_SLACK > buffer->capacity)
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

// Keeps what was written into the reserved room, up to `end`.
static inline void buffer_commit(Buffer *buffer, const char *end)
{
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline void buffer_put_char(Buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_put(Buffer *buffer, Text text);
void buffer_puts(Buffer *buffer, const char *string);
void buffer_put_delimited(Buffer *buffer, Text text, char opening,
                          char closing); // which is doubled within
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);
char *buffer_string(Buffer *buffer); // adds a NUL that the length does not count
void buffer_free(Buffer *buffer);

// A new string; the caller frees it.
PRINTF_LIKE(1) char *string_printf(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *string_printf_list(const char *format,
                                                               va_list arguments);
