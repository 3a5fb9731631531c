// A file's depths, for what counts in rows and must know how far apart they are. No job has asked
// for this column, so nothing in it is refused: a cell that is missing, or no plain number, is NaN.
#pragma once

#include "csv/block.h"
#include "sniff/sample.h"

// Once the columns have their units and types.
void sniff_depths(Dialect *dialect, const Sample *sample, size_t first_row);

// In metres, if the file states a unit of length. NaN if it has no depths.
double block_depth(const Block *block, size_t row);
