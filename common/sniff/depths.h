// A file's depths, for what counts in rows and must know how far apart they are. No job has asked
// for this column, so nothing in it is refused: a cell that is missing, or no number, is NaN.
#pragma once

#include "csv/block.h"
#include "sniff/sample.h"

// Once the columns have their units and types.
void sniff_depths(Dialect *dialect);

// The usual step in the first rows, each from the last row with the same label in the field
// `group`, which may be NOT_FOUND. It is not known if they are few, or have too many breaks.
DepthStep sample_depth_step(const Sample *sample, const Dialect *dialect, size_t group);

// In metres, if the file states a unit of length. NaN if it has no depths.
double block_depth(const Block *block, size_t row);
void block_read_depths(const Block *block, double *depths); // with room for block_padded_rows
