// Which missing marks each column has: the defaults, and what the --na options say.
#pragma once

#include "csv/column.h"
#include "csv/options.h"

typedef struct {
    Text column;
    MissingMarks marks;
} ColumnMarks;

// All that the --na options say. It borrows their text.
typedef struct {
    MissingMarks general;
    ColumnMarks *own; // in step with the options; without a column where one is general
    size_t count;
} MarkRules;

void mark_rules_init(MarkRules *rules, const TableOptions *options);
void mark_rules_free(MarkRules *rules);
const MissingMarks *marks_of_column(const MarkRules *rules, const Column *column);

// Whether a --na option has the word none for every column.
bool na_option_clears_all(const char *option);
