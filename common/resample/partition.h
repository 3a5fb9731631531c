// A chunk's rows, sorted into their folds.
#pragma once

#include "resample/folds.h"

// The folds from `first` up to `end`, taken `width` at a time as one part.
typedef struct {
    size_t first, end, width;
} FoldSpan;

static inline FoldSpan every_fold(const Folds *folds)
{
    return (FoldSpan){0, folds->count, 1};
}

static inline size_t span_parts(FoldSpan span)
{
    return (span.end - span.first + span.width - 1) / span.width;
}

// Those of one fold, or of one part of a span.
typedef struct {
    size_t fold;            // counted from the start of the span
    const uint32_t *listed; // where each stands among the dealt rows
    Rows rows;
    Sums sums; // for the caller to use
    Buffer memory;
} FoldRows;

// One thread's. Zeroed, it is ready.
typedef struct {
    DealtRows dealt;
    FoldRows *folds; // those that have rows
    size_t count, made;
    Buffer lists;
} Partition;

// Rows outside the span are left out.
void partition_make(Partition *partition, const Folds *folds, FoldSpan span, Visit *visit);

// The same, for rows whose folds are already known. If they are all in one, they are not copied.
void partition_dealt_rows(Partition *partition, const RowLayout *layout, DealtRows dealt,
                          FoldSpan span);
void partition_free(Partition *partition);
