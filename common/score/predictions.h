// A table's truth and predictions as the steps of a program, and so what kind of task it is.
#pragma once

#include "score/settings.h"
#include "term/frame.h"

// Any operand but the truth may be NO_OPERAND.
typedef struct {
    Program program;
    char *target; // the truth's name
    char *unit;   // of a regression's truth, or NULL
    bool regression;
    Operand truth;     // numbers in a regression, successes where there are trials, else labels
    Operand predicted; // numbers in a regression, else labels
    Operand score;     // of two classes: what ranks the rows
    bool score_is_probability;
    Operand logit;     // of that probability, which keeps the digits that it loses near 1
    Operand low, high; // the ends of the prediction's interval
    Operand count, weight, trials, by;
    Names classes;          // those with a probability column; of two, the positive alone
    bool classes_are_codes; // 038 is not 38
    Operand *probabilities; // one for each class, where there are more than two
} Predictions;

// With nothing bound.
void predictions_init(Predictions *predictions, Table *table);

// Finds the columns, and binds them. Free them even if this fails.
bool predictions_bind(Predictions *predictions, Table *table, const ScoreSettings *settings,
                      Error *error);
void predictions_free(Predictions *predictions);

// Whether a row may count for more or less than 1.
static inline bool predictions_are_weighted(const Predictions *predictions)
{
    return is_bound(predictions->count) || is_bound(predictions->weight) ||
           is_bound(predictions->trials);
}

static inline bool predictions_have_interval(const Predictions *predictions)
{
    return is_bound(predictions->low) && is_bound(predictions->high);
}
