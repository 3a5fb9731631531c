// Any bytes as one line of a file, and back: what a line cannot hold is written as \xHH.
#pragma once

#include "base/text.h"

// Escapes control characters, and blanks at either end.
void escape_text(Buffer *out, Text text);

// The same, and each of the `reserved` characters too.
void escape_text_reserving(Buffer *out, Text text, const char *reserved);

void unescape_text(Buffer *out, Text text);
