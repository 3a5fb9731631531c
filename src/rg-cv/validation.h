// A cross-validation: the rows, read once; their folds; and a model for each fold.
#pragma once

#include "cli/output.h"
#include "model/scorer.h"
#include "train/train.h"

typedef struct {
    Training training;
    Carrier carrier;
    Folds folds;
    Model *models; // each fitted without its fold
    Scorer scorer;
} Validation;

// The rows of a chunk that are in one fold.
typedef struct {
    size_t fold;
    const uint32_t *listed;
    Rows rows;
    Sums sums;
    Buffer memory;
} Piece;

typedef struct {
    Piece *pieces;
    size_t count, made;
    uint32_t *fold_of; // for each row
    Buffer lists;
} Partition;

void partition_make(Partition *partition, const Validation *validation, const Rows *rows);
void partition_free(Partition *partition);

// The sums of each fold, and of them all in the training. The caller frees them.
bool sum_folds(Validation *validation, Sums *sums, Error *error);
bool fit_folds(Validation *validation, const Sums *sums, const FitSettings *settings, Error *error);

// For the carrier: keeps the text of the columns that are written out again.
void carry_columns(void *context, const Block *block, Buffer *out);
bool write_predictions(const Validation *validation, Output *output, Error *error);
