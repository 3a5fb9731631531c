// An operand's labels in one block, on their way to being the numbers of shared levels.
#pragma once

#include "term/frame.h"

// One thread's. Zeroed, it is ready.
typedef struct {
    LabelCache cache;
    int32_t *codes; // for each row; NO_LEVEL where missing or dropped. NULL until it is read.
    size_t capacity;
} LabelColumn;

// In parallel. In a column of codes, 038 and 38 stay apart.
void label_column_read(LabelColumn *column, const Frame *frame, const Block *block,
                       Operand operand);

// The same for classes. The caller says whether they are codes, since the truth and the
// prediction must agree.
void label_column_read_classes(LabelColumn *column, const Frame *frame, const Block *block,
                               Operand operand, bool are_codes);

// In input order. Afterwards any codes are numbers among `levels`, which gains those it lacks.
void label_column_resolve(LabelColumn *column, const Block *block, Names *levels);

void label_column_free(LabelColumn *column);
