// The words and numbers that stand for a missing value.
#pragma once

#include "table/options.h"

typedef struct {
    Text *words;
    double *numbers;
    size_t word_count, number_count;
    bool may_start[256]; // spares most fields the comparisons
} Marks;

void marks_init(Marks *marks, const TableOptions *options);
void marks_free(Marks *marks);
bool marks_have_number(const Marks *marks, double value);
bool marks_have(const Marks *marks, Text field, char point);

static inline bool is_missing(const Marks *marks, Text field, char point)
{
    return !field.length ||
           (marks->may_start[(unsigned char)field.bytes[0]] && marks_have(marks, field, point));
}
