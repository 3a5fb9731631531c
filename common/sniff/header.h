// Which of a sample's first records are titles, the header and its units, and where data begins.
#pragma once

#include "csv/options.h"
#include "sniff/sample.h"

#define NO_RECORD ((size_t)-1)

typedef struct {
    size_t titles;        // how many records stand above the table
    size_t header, units; // or NO_RECORD
    size_t data;
    bool units_are_placed; // each stands in its column's field; blanks show no empty fields
    bool row_names;        // the rows have a first field that the header lacks, as R writes them
} Heading;

// On failure, `heading->titles` is the record at fault.
bool heading_find(Heading *heading, const Sample *sample, const TableOptions *options,
                  char separator, Error *error);

// The header's name for a field, without NumPy's "#".
Text heading_name(const Heading *heading, const Sample *sample, size_t field);
size_t heading_width(const Heading *heading, const Sample *sample);
