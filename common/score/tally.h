// What scoring needs of a table of predictions, for each group of --by (or the one of all rows).
#pragma once

#include "score/predictions.h"
#include "score/ranking.h"

enum { MOST_LABELS = 100 };

// Truths and predictions are summed about the group's first, so that an offset costs no digits.
typedef enum {
    SUM_TRUTH,
    SUM_PRED,
    SUM_TRUTH_SQUARED,
    SUM_PRED_SQUARED,
    SUM_PRODUCT,
    SUM_ERROR,
    SUM_ERROR_SQUARED,
    SUM_ERROR_SIZE,
    SUM_KINDS
} SumKind;

typedef struct {
    double count, skipped;
    double first_truth, first_pred, max_error;
    Wide sums[SUM_KINDS];

    Wide log_loss; // with more than two classes
} GroupTally;

typedef struct {
    Predictions predictions;
    Names group_names, labels;
    GroupTally *groups;
    size_t group_count;
    Names cells; // of the confusion matrices, and their margins: only those that have rows
    double *cell_counts;
    Ranking ranking;
    size_t *order; // of the labels; of two, the positive is the second
    bool two_classes;
    double threshold; // where a score decides the label
} Tally;

// Free it even if this fails.
bool tally_read(Tally *tally, Strings paths, const ScoreSettings *settings, Error *error);
void tally_free(Tally *tally);

// How many rows of a group have these labels, given as places in `order`.
double tally_cell(const Tally *tally, size_t group, size_t truth, size_t predicted);
double tally_actual(const Tally *tally, size_t group, size_t truth);
double tally_predicted(const Tally *tally, size_t group, size_t predicted);
