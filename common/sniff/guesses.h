// The guesses that sniff.c takes in order, once it has a sample of the file.
#pragma once

#include "csv/dialect.h"
#include "sniff/header.h"

// separator.c
// The separator that gives the most records one width; among equals, the most numbers.
char sniff_separator(Text text, const MissingMarks *marks);

// stacked.c
// The last record of a header whose names are spread over several lines; or NO_RECORD.
size_t last_stacked_line(const Sample *sample, const Heading *heading, char separator);

// units_row.c
bool is_units_row(const Sample *sample, size_t record); // just below a header
bool is_all_dashes(const Sample *sample, size_t record);

// column_units.c
// Takes units out of the names, and from a row of units. Sets `header` and `whole_name`.
void sniff_column_units(Dialect *dialect, const Sample *sample, const Heading *heading,
                        const TableOptions *options);

// Gives a unit to a column that has none.
void column_set_unit(Column *column, Text unit);

// types.c
// Sets the decimal mark and completes the columns, which have their names and marks by now.
// `sample_marks` are those with which the sample was taken.
void sniff_types(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const MissingMarks *sample_marks, const TableOptions *options);
