// The first records of a file, split with one separator: the evidence for every guess about it.
#pragma once

#include "sniff/cell.h"

typedef struct {
    size_t first, width;   // its cells among the sample's
    size_t filled;         // those that are not empty
    size_t words, numbers; // a missing mark is neither, unless it is a number
    size_t start, end;     // its bytes, with the line end
    bool opens_quoted;
    bool comment, after_gap; // a # line above the table; a row that follows an empty one
} SampleRecord;

typedef struct {
    Text original; // borrowed
    char *text;    // a copy, in which each record is rewritten as its cells
    Text *cells;
    CellKind *kinds;
    SampleRecord *records; // without the empty ones
    size_t count, cell_count;
    size_t width;     // the commonest
    size_t first_row; // the first record that is data, once that is known
} Sample;

void sample_take(Sample *sample, Text text, char separator, const MissingMarks *marks,
                 size_t most_records);
void sample_free(Sample *sample);

// Whether a field is mostly numbers, in the records of the commonest width from `first` on.
bool sample_holds_numbers(const Sample *sample, size_t first, size_t field);

static inline Text sample_cell(const Sample *sample, size_t record, size_t column)
{
    const SampleRecord *found = &sample->records[record];
    return column < found->width ? sample->cells[found->first + column] : text_of("");
}

static inline CellKind sample_kind(const Sample *sample, size_t record, size_t column)
{
    const SampleRecord *found = &sample->records[record];
    return column < found->width ? sample->kinds[found->first + column] : CELL_MISSING;
}
