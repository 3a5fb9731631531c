// Decides the decimal mark, and puts each column's first values to the vote (values.h).
#pragma once

#include "csv/dialect.h"
#include "sniff/header.h"

// Sets the decimal mark and completes the columns, which have their names and marks by now.
// `sample_marks` are those with which the sample was taken.
void sniff_types(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const MissingMarks *sample_marks, const TableOptions *options);
