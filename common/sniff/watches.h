// The watches for rows that are not data. Each has a file of its own name.
#pragma once

#include "csv/run.h"

extern const RowWatch quotes_watch; // two stray quotes, which make one field of the rows between
extern const RowWatch second_table_watch; // another table below the first
extern const RowWatch totals_watch;       // a sum of rows above, or a last row that is called one
extern const RowWatch subtotals_watch;    // a row that is labelled as their sum or mean, and is so

bool is_rating(Text label); // among which Average is likely to be one too
