// The work of rg-linfit and rg-logfit, which differ only in their family and their options.
#pragma once

#include "cli/tool.h"
#include "train/train.h"

// Reads a design into `training`, which is to be freed even if this fails.
bool fitter_load(Training *training, const FitSettings *settings, Strings paths, Error *error);

// Fits, and writes the model, or its report on a terminal. Without rows, `evaluator` must be set;
// `prepare`, unless NULL, sees the problem before it is solved.
typedef struct {
    Evaluator evaluator;
    void (*prepare)(void *context, Problem *problem, const Model *model);
} Remote;

bool fitter_fit(const Training *training, const FitSettings *settings, const Remote *remote,
                Output *output, Error *error);
