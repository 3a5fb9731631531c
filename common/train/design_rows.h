// One block of a design's text, as rows of numbers.
#pragma once

#include "csv/numbers.h"
#include "model/design.h"
#include "term/label_cache.h"

// One thread's. Zeroed, it is ready.
typedef struct {
    Rows rows;          // those that are complete, and weigh more than 0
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
void design_rows_read(DesignRows *own, const Design *design, Block *block);

// In the block's turn: gives the labels the codes of the design, which gains those that are new.
void design_rows_resolve(DesignRows *own, Design *design);

void design_rows_free(DesignRows *own);
