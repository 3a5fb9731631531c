// One block of a table of predictions, checked and ready to be scored or drawn.
#pragma once

#include "score/predictions.h"
#include "term/label_column.h"

// Each thread has its own; zeroed, it is ready. An array has a number for each row of the block,
// NaN where missing, and is NULL if the table has no such column.
typedef struct {
    Frame frame;
    const double *truth, *predicted; // of a regression; the truth also where it is successes
    const double *score, *logit, *low, *high;
    const double *count, *weight, *trials;
    LabelColumn true_labels, predicted_labels, groups;
} Observations;

// What the blocks have shown so far. Only the thread whose turn it is to merge may touch it.
typedef struct {
    Names labels; // of the classes, starting with those that have a probability column
    Names groups;
    int32_t failure, success; // the labels 0 and 1, where there are trials
    double most_successes;
    bool part_of_a_success; // some row of several trials has successes between 0 and 1
} Seen;

void seen_init(Seen *seen, const Predictions *predictions);
void seen_free(Seen *seen);

// In parallel. Drops each row that stands for none, as the expanded table would lack it.
void observations_read(Observations *observations, const Predictions *predictions, Block *block);

// In input order. Afterwards the codes are numbers among the labels and groups of `seen`.
void observations_merge(Observations *observations, Predictions *predictions, const Block *block,
                        Seen *seen);

// Once the table has been read: the refusals that need all of it.
bool observations_finish(const Predictions *predictions, const Seen *seen, Error *error);
void observations_free(Observations *observations);

// A count, a weight or a number of trials: 1 where the table has no such column.
static inline double factor_at(const double *factors, size_t row)
{
    return factors ? factors[row] : 1;
}

// Of more than two classes. Those that have a probability were the first labels, so a label's code
// finds its column; any other has a probability of 0.
static inline double observations_probability(const Observations *observations,
                                              const Predictions *predictions, size_t row,
                                              size_t label)
{
    if (label >= predictions->classes.count)
        return 0;
    return frame_values(&observations->frame, predictions->probabilities[label].step)[row];
}

// Rows that lack a value of --by make a group of their own.
static inline size_t observations_group(const Observations *observations, size_t row, Seen *seen)
{
    if (!observations->groups.codes)
        return 0;
    int32_t code = observations->groups.codes[row];
    if (code == NO_LEVEL)
        return names_add(&seen->groups, text_of(""));
    return (size_t)code;
}
