// A table without a last newline is ordinary, unless one of our own tools wrote it.
#pragma once

#include "csv/dialect.h"

// "design" or "table of predictions" if the header shows that; else NULL.
const char *own_stream_kind(const Dialect *dialect, Text last_row);
