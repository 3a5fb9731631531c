// Every row of the design, in order, with the prediction of the model that did not see it.
#pragma once

#include "cli/output.h"
#include "model/predictor.h"
#include "resample/folds.h"
#include "train/load.h"

typedef struct {
    const PredictSettings *settings;
    Training training;
    SideText side_text; // the columns that are written out again
    Folds folds;
    Model *models; // each fitted without its fold
    Predictor predictor;
} Validation;

// For the side text, whose context is the validation.
void keep_written_columns(void *context, const Block *block, Buffer *out);

bool write_predictions(const Validation *validation, Output *output, Error *error);
