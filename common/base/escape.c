#include "base/escape.h"

#include <ctype.h>
#include <stdlib.h>

enum { ESCAPE_LENGTH = 4 };

static bool starts_escape(Text text)
{
    return text.length >= ESCAPE_LENGTH && text_starts(text, "\\x") &&
           isxdigit((unsigned char)text.bytes[2]) && isxdigit((unsigned char)text.bytes[3]);
}

void escape_text_reserving(Buffer *out, Text text, const char *reserved)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.bytes[i];
        bool at_an_end = i == 0 || i + 1 == text.length;
        if (iscntrl(c) || (c == ' ' && at_an_end) || strchr(reserved, c) ||
            starts_escape(text_after(text, i)))
            buffer_printf(out, "\\x%02x", c);
        else
            buffer_put_char(out, text.bytes[i]);
    }
}

void escape_text(Buffer *out, Text text)
{
    escape_text_reserving(out, text, "");
}

void unescape_text(Buffer *out, Text text)
{
    while (text.length) {
        if (starts_escape(text)) {
            const char digits[] = {text.bytes[2], text.bytes[3], '\0'};
            buffer_put_char(out, (char)strtol(digits, NULL, 16));
            text = text_after(text, ESCAPE_LENGTH);
        } else {
            buffer_put_char(out, text.bytes[0]);
            text = text_after(text, 1);
        }
    }
}
