// A column is one column through all the files: what one leaves open, another may tell.
#pragma once

#include "table/table.h"

// For a file after the first, whose source stands at its first row.
void settle_later_column(Table *table, size_t column, TableFile *file);
