// Tells how a user's file is written, from its first records. Start here: sniff.c takes the
// guesses in order, and each has a file of its own.
#pragma once

#include "base/file_notes.h"
#include "csv/dialect.h"
#include "csv/source.h"
#include "sniff/marks.h"
#include "sniff/sample.h"

// Reads what stands above the data, and leaves the source at the first row.
// Free the dialect even if this fails. If the file has depths and `first_rows` is not NULL, that is
// given the sample, to be freed by the caller.
bool sniff_dialect(Dialect *dialect, Sample *first_rows, Source *source,
                   const TableOptions *options, const MarkRules *rules, FileNotes *notes,
                   Error *error);
