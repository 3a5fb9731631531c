// What one sweep down the scores gives: the areas under the curves, the losses of the
// probabilities, and the threshold that --pick asks for.
#pragma once

#include "score/curves.h"
#include "score/pick.h"

// Sums over a group's rows, by weight.
typedef struct {
    double positives, negatives;
    DoubleDouble
        concordant; // pairs in which the positive has the higher score; a tie is half of one
    DoubleDouble precision; // at the score of each positive
    DoubleDouble probability, brier;
    LossSum loss;
    double ks; // the greatest distance between the two classes' distributions of scores

    double threshold, best; // and the goal's rate or cost there; NaN where none was picked
    Outcomes outcomes;      // at that threshold
} Areas;

// An entry for each group, which the caller frees; NULL after a fault. `pick` may be NULL.
Areas *areas_measure(Tally *tally, const Pick *pick, Error *error);

// Of more than two classes: in each group, an entry for each class that has a probability, against
// the rest. They have only the sums for areas_roc.
Areas *areas_of_classes(Tally *tally, Error *error);

static inline double areas_roc(const Areas *areas)
{
    return bounded_ratio(areas->concordant.hi, areas->positives * areas->negatives);
}

static inline double areas_average_precision(const Areas *areas)
{
    return bounded_ratio(areas->precision.hi, areas->positives);
}
