// Reads ahead for what a file's first records left open: the type of a column that was empty, and
// the order of day and month. What it reads is held in memory, and given back to the source.
#pragma once

#include "csv/dialect.h"
#include "csv/options.h"
#include "csv/source.h"

// A day of readings a second, 200 bytes each, is 17 MB; the 13th of the month comes within this.
enum { MOST_READ_AHEAD = 256 << 20 };

// Reads on from the file's first row until the field is settled, the file ends, a live stream
// pauses, or `budget`, which is in bytes, is spent. It settles other columns on the way.
// A fault in the input stops it too, and is left for the run to meet in its place.
void read_ahead(Dialect *dialect, size_t field, Source *source, const TableOptions *options,
                size_t *budget);
