// Tells how a user's file is written, from its first records. Start here: sniff.c takes the
// guesses in order, and each has a file of its own.
#pragma once

#include "base/context.h"
#include "csv/dialect.h"
#include "csv/source.h"
#include "sniff/marks.h"

// Reads what stands above the data, and leaves the source at the first row.
// Free the dialect even if this fails.
bool sniff_dialect(Dialect *dialect, Source *source, const TableOptions *options,
                   const MarkRules *rules, const Context *context, Error *error);
