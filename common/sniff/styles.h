// Reads numbers as people dress them. A new spelling is recognised in cell.c, chosen for a column
// in types.c, and read here.
#pragma once

#include "csv/column.h"

// 1,234.5, 1 234 and a typographic minus; but not 1,234, which could be read two ways.
extern const CellStyle cautious_style;

// 1,234 as well, where the user or another cell has settled the decimal mark.
extern const CellStyle grouped_style;
