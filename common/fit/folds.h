// Which fold of a cross-validation each row is in. Worked out when asked, so it takes no memory.
#pragma once

#include "fit/rows.h"

typedef struct {
    size_t count, rows;
    const uint32_t *of_group; // where groups stay whole; else NULL
    bool contiguous;
    uint64_t seed;
} Folds;

// The same for `total` items of any kind: the folds of `count` of them, from `first` on.
// Fold sizes differ by 1 at most.
void folds_deal(const Folds *folds, size_t total, size_t first, size_t count, uint32_t *out);

void folds_of_rows(const Folds *folds, const Rows *rows, uint32_t *out);
