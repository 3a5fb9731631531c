// A set of words and numbers that stand for a missing value.
#pragma once

#include "base/text.h"

// Zeroed, only the empty field is missing.
typedef struct {
    Text *words;
    double *numbers;
    size_t word_count, number_count;
    size_t declared_words; // the first so many were named with --na; the rest are defaults
    bool special;          // --na has added to the defaults, or taken them away
    bool may_start[256];   // spares most fields the comparisons
} MissingMarks;

// A word is borrowed, not copied.
void marks_add(MissingMarks *marks, Text mark);
void marks_free(MissingMarks *marks);

bool marks_have_number(const MissingMarks *marks, double value);
bool marks_have(const MissingMarks *marks, Text field, char point);

// Whether the word is a mark by default, and not because the user said so.
bool marks_assume(const MissingMarks *marks, Text word);

static inline bool is_missing(const MissingMarks *marks, Text field, char point)
{
    return !field.length ||
           (marks->may_start[(unsigned char)field.bytes[0]] && marks_have(marks, field, point));
}
