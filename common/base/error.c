#include "base/error.h"

#include <stdio.h>

void error_set_list(Error *error, Status status, const char *format, va_list arguments)
{
    error->status = status;
    error->reason = 0;
    vsnprintf(error->message, sizeof error->message, format, arguments);
}

void error_set(Error *error, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, status, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...)
{
    Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, cause.status, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}

void buffer_put_escaped(Buffer *buffer, Text text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    for (size_t i = 0; i < text.length; i++) {
        // Terminals obey U+0080 to U+009F as well; U+00A0 would pass for a blank.
        if (bytes[i] == 0xc2 && i + 1 < text.length && bytes[i + 1] >= 0x80 && bytes[i + 1] <= 0xa0)
            buffer_printf(buffer, "\\u%04x", bytes[++i]);
        else if (bytes[i] < ' ' || bytes[i] == 0x7f)
            buffer_printf(buffer, "\\x%02x", bytes[i]);
        else
            buffer_put_char(buffer, text.bytes[i]);
    }
}

Shown text_shown(Text text)
{
    enum { LONGEST = 90 };
    Text head = text;
    if (head.length > LONGEST) {
        head.length = LONGEST;
        while (head.length > LONGEST - 3 && (head.bytes[head.length] & 0xc0) == 0x80)
            head.length--; // not in the middle of a UTF-8 character
    }
    Buffer escaped = {0};
    buffer_put_escaped(&escaped, head);
    Shown shown;
    snprintf(shown.string, sizeof shown.string, "%s%s", buffer_string(&escaped),
             head.length < text.length ? "..." : "");
    buffer_free(&escaped);
    return shown;
}
