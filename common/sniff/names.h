// How many columns a file has, and what they are called.
#pragma once

#include "csv/dialect.h"
#include "sniff/header.h"

// What R, readr and pandas call a column of row numbers that was saved without a name.
bool is_row_index(Text name);

// Makes the columns, with nothing but their names, and sets `width` and `widest`.
void sniff_names(Dialect *dialect, const Sample *sample, const Heading *heading,
                 const TableOptions *options);
