// The first lines of a file: read ahead for the guesses, and then given back to the source.
#pragma once

#include "csv/options.h"
#include "csv/source.h"

// Enough to show a column's type, and little enough to cost a small job nothing.
enum { SAMPLE_RECORDS = 1000 };

//     read   [ passed over | text: whole lines | the rest ]
typedef struct {
    Source *source;
    const TableOptions *options;
    Buffer read;
    Text text;
    size_t line; // the number of the first in `text`
} Opening;

// Passes over the lines of --skip and a byte-order mark, and reads the lines that follow.
bool opening_read(Opening *opening, Error *error);
void opening_pass_over(Opening *opening, size_t bytes);

// Gives back all that was not passed over.
void opening_give_back(Opening *opening);
void opening_free(Opening *opening);
