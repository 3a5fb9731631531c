// Which columns of a table are the truth and the predictions, and so what kind of task it is.
#pragma once

#include "term/frame.h"

typedef struct {
    const char *truth, *pred, *prob, *positive, *by;
    double threshold; // NaN unless given
    bool labels;
    size_t memory;
    TableOptions table;
    bool wants_classes; // what is asked makes no sense of a regression
    bool wants_ranking; // likewise, and it treats a numeric prediction as a score
} ScoreSettings;

#define DEFAULT_SCORE_SETTINGS ((ScoreSettings){.threshold = NAN, .table = DEFAULT_TABLE_OPTIONS})

extern const Option prediction_options[];

#define NO_OPERAND ((Operand){NOT_FOUND, NOT_FOUND})

static inline bool is_bound(Operand operand)
{
    return operand.column != NOT_FOUND || operand.step != NOT_FOUND;
}

typedef struct {
    Program program;
    char *target; // the truth's name
    bool regression;
    Operand truth, by;
    Operand predicted; // numbers in a regression, else labels
    Operand score;     // of two classes: what ranks the rows
    bool score_is_probability;
    Names classes;          // those with a probability column; of two, the positive alone
    Operand *probabilities; // with more than two
} Predictions;

bool predictions_bind(Predictions *predictions, Table *table, const ScoreSettings *settings,
                      Error *error);
void predictions_free(Predictions *predictions);
