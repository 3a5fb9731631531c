// Reads cells that are wanted as numbers but are no plain ones. There is a style for each type.
#pragma once

#include "csv/column.h"

// 1,234.5, 1 234, a typographic minus, a unit in each cell, and detection limits.
extern const CellStyle number_style;

extern const CellStyle date_style;

// Truth values and times of day, which are labels unless arithmetic is done on them.
extern const CellStyle text_style;

// Any of these, for a column that has shown no value, as in a live stream.
extern const CellStyle open_style;

// Whether two cells of one column bear the same unit.
bool cell_units_agree(Text a, Text b);
