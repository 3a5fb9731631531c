// A block's rows, with the columns that outputs.h has planned.
#pragma once

#include "outputs.h"

// What a thread has worked out for a block.
typedef struct {
    const InputBlock *input;
    const Predicted *predicted;
    const DiagnosticBlock *diagnosed;
    size_t *row_ends; // unless NULL, gets where each row ends in the text
} BlockResults;

// Returns how many of the rows have no prediction.
size_t outputs_put_rows(Buffer *text, const Outputs *outputs, const Block *block,
                        BlockResults results);
