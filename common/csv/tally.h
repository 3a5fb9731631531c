// The sums of a few of the columns that a job reads anyway, kept for the watch for totals.
#pragma once

#include "csv/numbers.h"

// Tallies the first and the last of these columns, if the block has room. They must be as read.
void block_tally(Block *block, const NumberColumn *columns, size_t count);
