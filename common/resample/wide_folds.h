// A wide table's rows in one chunk, which all the folds share. Each fold's fit gives its held-out
// rows no weight, rather than have a copy without them.
#pragma once

#include "fit/problem.h"
#include "resample/folds.h"

// It must not be moved.
typedef struct {
    const RowLayout *layout;
    OneChunk chunk;
    uint32_t *fold_of; // for each row
    size_t filled;
    const Folds *folds;
    double *weights; // for each fold, and then for none: those of the rows that it is fitted to
} WideFolds;

// `rows` is how many there are once dealt. Free the folds even if this fails.
bool wide_folds_make(WideFolds *wide, const Folds *folds, const Dataset *dataset, size_t rows,
                     Error *error);
void wide_folds_free(WideFolds *wide);

Dataset wide_folds_without(const WideFolds *wide, size_t fold);

// The weights by which the problem's fit is scored on that fold. The caller frees them.
double *wide_folds_held_out(const WideFolds *wide, size_t fold, const Problem *problem);
