// What one sweep down the scores gives: the areas under the curves, the losses of the
// probabilities, and the threshold that --pick asks for.
#pragma once

#include "score/condition.h"
#include "score/curves.h"

// Sums over a group's rows, by weight.
typedef struct {
    double positives, negatives;
    DoubleDouble
        concordant; // pairs in which the positive has the higher score; a tie is half of one
    DoubleDouble precision; // at the score of each positive
    DoubleDouble brier;
    LossSum loss;

    bool picked;
    double threshold, best; // and the goal's rate there
    Outcomes outcomes;      // at that threshold
} Areas;

// `areas` has a zeroed entry for each group. `pick` may be NULL.
bool areas_measure(Areas *areas, Tally *tally, const Condition *pick, Error *error);
