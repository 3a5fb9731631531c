// A chunk's rows, sorted into their folds.
#pragma once

#include "resample/folds.h"

// Those of one fold.
typedef struct {
    size_t fold;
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

void partition_make(Partition *partition, const Folds *folds, Visit *visit);
void partition_free(Partition *partition);
