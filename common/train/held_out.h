// A linear model's error on a group that it has not seen: the root mean square of the errors made
// by leaving out each group in turn, weighted as sigma is.
#pragma once

#include "train/training.h"

// From the header alone: whether such a figure can be hoped for.
bool held_out_is_wanted(const Training *training);

void held_out_note_failure(const Context *context, const Error *cause);

typedef struct {
    const Training *training;
    const FitSettings *settings; // with any penalty already chosen
    double least_rmse;           // of that choice, which serves where there is no group; or NaN
    const HeldOut *outer;        // if the model is itself of a fold; else NULL
} HeldOutBasis;

// Gives a model that has just been solved its held_out_rmse and held_out_df, if it can have them.
void held_out_describe(Model *model, const Problem *problem, const HeldOutBasis *basis);
