// The words and numbers that stand for a missing value.
#pragma once

#include "table/options.h"

// Zeroed, only the empty field is missing.
typedef struct {
    Text *words;
    double *numbers;
    size_t word_count, number_count;
    size_t declared_words; // the first so many were named with --na; the rest are defaults
    bool special;          // --na has added to the defaults, or taken them away
    bool may_start[256];   // spares most fields the comparisons
} Marks;

typedef struct {
    Text column;
    Marks marks;
} ColumnMarks;

// All that the --na options say. It borrows their text.
typedef struct {
    Marks general;
    ColumnMarks *own; // in step with the options; without a column where one is general
    size_t count;
} MarkRules;

void mark_rules_init(MarkRules *rules, const TableOptions *options);
void mark_rules_free(MarkRules *rules);
const Marks *marks_of_column(const MarkRules *rules, Text name);

// Whether a --na option has the word none for every column.
bool na_option_clears_all(const char *option);

bool marks_have_number(const Marks *marks, double value);
bool marks_have(const Marks *marks, Text field, char point);

// Whether the word is a mark by default, and not because the user said so.
bool marks_assume(const Marks *marks, Text word);

static inline bool is_missing(const Marks *marks, Text field, char point)
{
    return !field.length ||
           (marks->may_start[(unsigned char)field.bytes[0]] && marks_have(marks, field, point));
}
