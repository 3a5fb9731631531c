// Matches the columns of each file to the table's, which are those of the first.
#pragma once

#include "table/table.h"

// Fills `field_of` and `marks_of`, and has the file's columns read as the table's are.
bool match_file(Table *table, TableFile *file, Error *error);

void count_respelt_columns(TableFile *file);

// For a column that is first used after a rehearsal, which has opened the later files without it.
bool match_late_column(Table *table, size_t column, Error *error);

// settle.c: a column is one column through all the files, so what one leaves open, another may
// tell. For a file after the first, whose source stands at its first row.
void settle_later_column(Table *table, size_t column, TableFile *file);

// unit_watch.c: holds columns that lack a unit to the range that a model or an earlier file has.
extern const RowWatch unit_watch; // its owner is the table
