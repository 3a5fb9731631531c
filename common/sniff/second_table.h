// The watch for a second table below the first, whose rows must never be pooled with it.
#pragma once

#include "csv/run.h"

extern const RowWatch second_table_watch;
