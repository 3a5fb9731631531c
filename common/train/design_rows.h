// One block of a design's text, as rows of numbers.
#pragma once

#include "csv/numbers.h"
#include "model/design.h"
#include "term/frame.h"

// A design's columns where they are worked out from a block, and not read from it.
typedef struct {
    const Frame *frame;
    const Operand *operands; // for each of the design's columns
    const double *counts;    // for each row, in place of the column's; or NULL
} ComputedColumns;

// One thread's. Zeroed, it is ready.
typedef struct {
    Rows rows;          // those that are complete, and weigh more than 0
    Rows all;           // one for each of the block's, until the labels are resolved
    size_t *missing;    // for each of the design's columns
    size_t zero_weight; // how many rows were left out for that

    NumberColumn *numbers;
    LabelCache *caches; // for each of the design's columns
    size_t column_count;
    int32_t *class_codes;
    size_t class_capacity;
    Buffer all_rows, kept_rows, kept_list;
} DesignRows;

// In parallel. Labels are coded as this thread first met them. A fault is left in the block.
// `computed` may be NULL.
void design_rows_read(DesignRows *own, const Design *design, Block *block,
                      const ComputedColumns *computed);

// Whether a row of the block has its target, and weighs more than 0, whatever else it lacks.
static inline bool design_row_has_outcome(const DesignRows *own, const RowLayout *layout,
                                          size_t row)
{
    double target = own->all.target[row];
    return (layout_has_labels(layout) ? target >= 0 : !isnan(target)) && own->all.weight[row] > 0;
}

// In the block's turn: gives the labels the codes of the design, which gains those that are new.
void design_rows_resolve(DesignRows *own, Design *design);

void design_rows_free(DesignRows *own);
