// The table's empty columns, for want of which rows have no prediction.
#pragma once

#include "model/inputs.h"
#include "model/predictor.h"

// Zeroed, it is ready.
typedef struct {
    bool *columns;         // for each of the table's; NULL until a row has no prediction
    size_t *visits, visit; // for each step, the last row's visit that reached it
} Gaps;

void gaps_find(Gaps *gaps, const Inputs *inputs, const Frame *frame, const Block *block,
               const Predicted *predicted);
void gaps_merge(Gaps *all, const Gaps *own, const Table *table);

// Such as "; empty in them: GR, DT", or nothing. The caller frees it.
char *gaps_told(const Gaps *gaps, const Table *table);
void gaps_free(Gaps *gaps);
