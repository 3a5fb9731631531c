// Matches the columns of each file to the table's, which are those of the first.
#pragma once

#include "table/table.h"

// Fills `field_of` and `marks_of`, and has the file's columns read as the table's are.
bool match_file(Table *table, TableFile *file, Error *error);

void count_respelt_columns(TableFile *file);

// For a column that is first used after a rehearsal, which has opened the later files without it.
bool match_late_column(Table *table, size_t column, Error *error);
