// Matches the columns of each file to the table's, which are those of the first.
#pragma once

#include "table/table.h"

// Fills `field_of` and `marks_of`.
bool match_file(const Table *table, TableFile *file, Error *error);
