// Every row of the design, in order, with the prediction of the model that did not see it.
#pragma once

#include "cli/output.h"
#include "model/predictor.h"
#include "train/load.h"
#include "train/validation.h"

typedef struct {
    size_t rows, empty, undetermined, outside;
} RowCounts;

typedef struct {
    const PredictSettings *settings;
    const FitSettings *fit;
    Training training;
    SideText side_text; // the columns that are written out again
    Folds folds;        // of all the rows
    Predictor predictor;
    Output *output;
    Spool earlier; // the predictions of each batch but the last: a chunk for each chunk of rows
    RowCounts counts;
} Validation;

// For the side text, whose context is the validation.
void keep_written_columns(void *context, const Block *block, Buffer *out);

// Predicts the batch's rows. With the last batch, it writes them all.
bool write_predictions(Validation *validation, const FoldBatch *batch, Error *error);

void note_row_counts(const Validation *validation);
