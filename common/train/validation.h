// Cross-validation: a model is fitted without each fold, and then handed over with that fold's
// rows.
//
// Where no term learns, the folds share one design, and each fit starts from the other folds' sums.
// Otherwise each fold has a design of its own: see refit.h.
#pragma once

#include "resample/partition.h"
#include "train/training.h"

// The models of as many folds as there is memory for.
typedef struct {
    FoldSpan span;
    // One for each fold. It has no design if there were no rows to fit it on; and if those were all
    // of one class, it has that class and no equation.
    const Model *models;
    Dataset rows; // a chunk for each of the roster's, with these folds' complete rows among them
    const Folds *folds; // of those rows
} FoldBatch;

// One fold's fit, while its problem still stands.
typedef struct {
    HeldOut held_out;            // of all the rows
    const FitSettings *settings; // with any penalty that it has chosen
    double least_rmse;           // of that choice; else NaN
    const Problem *problem;
    Model *model;
} FoldFit;

typedef struct {
    const Training *training; // with a roster
    const FitSettings *settings;
    const Folds *folds; // of all the roster's rows
    size_t memory;      // for the folds' sums and models
    const Context *notes;

    // Only the last is needed. The first comes before any fit, with sums that have all the classes.
    bool (*start)(void *context, const Sums *all, Error *error);
    void (*finish_fit)(void *context, const FoldFit *fit);
    bool (*take)(void *context, const FoldBatch *batch, Error *error);
    void *context;
} CrossValidation;

bool cross_validate(const CrossValidation *job, Error *error);
