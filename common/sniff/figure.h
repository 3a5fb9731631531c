// A number as people format it, taken apart: <0.5, -$1,200, (7 m), 8.9%.
#pragma once

#include "base/text.h"

typedef struct {
    Text digits;      // with their marks, but no sign; they may yet prove to be no number
    Text unit;        // or the currency; empty without one
    char bound;       // '<' or '>' where the value is only known to lie beyond it; else 0
    bool is_negative; // by a sign, or by brackets
    bool in_brackets;
    bool is_money;
    bool unit_touches; // no blank stands between the digits and the unit after them
    bool unit_leads;   // as a currency may
} Figure;

bool figure_split(Text cell, Figure *figure);

bool is_currency(Text unit);

// The length of the blank or apostrophe that starts the text, or 0.
size_t spacer_length(Text text);
