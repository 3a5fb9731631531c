#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

bool text_has_any(Text text, const char *characters)
{
    for (; *characters && text.length; characters++)
        if (memchr(text.bytes, *characters, text.length))
            return true;
    return false;
}

bool text_equal_ignoring_case(Text a, Text b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (tolower((unsigned char)a.bytes[i]) != tolower((unsigned char)b.bytes[i]))
            return false;
    return true;
}

bool text_is_any_of(Text text, const char *words)
{
    Text rest = text_of(words);
    while (rest.length)
        if (text_equal_ignoring_case(text, text_cut(&rest, '|')))
            return true;
    return false;
}

bool text_is_ascii(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] & 0x80)
            return false;
    return true;
}

bool text_starts_like(Text text, const char *pattern)
{
    if (text.length < strlen(pattern))
        return false;
    for (size_t i = 0; pattern[i]; i++) {
        bool fits = pattern[i] == '0' ? is_digit(text.bytes[i]) : text.bytes[i] == pattern[i];
        if (!fits)
            return false;
    }
    return true;
}

Text text_after_white_space(Text text)
{
    while (text.length && (is_blank(text.bytes[0]) || is_break(text.bytes[0])))
        text = text_after(text, 1);
    return text;
}

char *text_bare_upper(Text text)
{
    char *bare = text_copy(text), *end = bare;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (!isspace(byte) && !ispunct(byte))
            *end++ = (char)toupper(byte);
    }
    *end = 0;
    return bare;
}

Text text_trim(Text text)
{
    while (text.length && is_blank(text.bytes[0]))
        text = text_after(text, 1);
    while (text.length && is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

char *text_copy(Text text)
{
    char *copy = NEW(char, text.length + 1);
    return text.length ? memcpy(copy, text.bytes, text.length) : copy;
}

Text text_cut(Text *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    Text head = found ? text_between(rest->bytes, found) : *rest;
    *rest = text_after(*rest, found ? head.length + 1 : head.length);
    return head;
}

Text text_cut_line(Text *rest)
{
    Text line = {rest->bytes, 0};
    while (line.length < rest->length && !is_break(line.bytes[line.length]))
        line.length++;
    *rest = text_after(*rest, line.length);
    *rest = text_after(*rest, text_starts(*rest, "\r\n") ? 2 : smaller(rest->length, 1));
    return line;
}

size_t text_count_lines(Text text)
{
    size_t lines = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_break(text.bytes[i]))
            continue;
        bool ends_crlf = text.bytes[i] == '\n' && i > 0 && text.bytes[i - 1] == '\r';
        if (!ends_crlf)
            lines++;
    }
    return lines;
}

void buffer_grow(Buffer *buffer, size_t extra)
{
    RESERVE(buffer->bytes, buffer->capacity, buffer->length + extra + BUFFER_SLACK);
}

void buffer_put(Buffer *buffer, Text text)
{
    char *end = buffer_reserve(buffer, text.length);
    if (text.length)
        memcpy(end, text.bytes, text.length);
    buffer->length += text.length;
}

void buffer_puts(Buffer *buffer, const char *string)
{
    buffer_put(buffer, text_of(string));
}

void buffer_put_delimited(Buffer *buffer, Text text, char opening, char closing)
{
    buffer_put_char(buffer, opening);
    for (size_t i = 0; i < text.length; i++) {
        buffer_put_char(buffer, text.bytes[i]);
        if (text.bytes[i] == closing)
            buffer_put_char(buffer, closing);
    }
    buffer_put_char(buffer, closing);
}

char *string_printf_list(const char *format, va_list arguments)
{
    char *string;
    if (vasprintf(&string, format, arguments) < 0)
        memory_exhausted();
    return string;
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = string_printf_list(format, arguments);
    va_end(arguments);
    buffer_puts(buffer, string);
    free(string);
}

char *string_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = string_printf_list(format, arguments);
    va_end(arguments);
    return string;
}

char *buffer_string(Buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->bytes;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

int choice_number(const char *choices, const char *word)
{
    Text rest = text_of(choices);
    for (int number = 1; rest.length; number++)
        if (text_is(text_cut(&rest, '|'), word))
            return number;
    return 0;
}
