// Which terms of a table are the truth, the predictions and what goes with them: those that the
// options name, and for the rest those that the header does.
#pragma once

#include "score/settings.h"
#include "term/program.h"

// Each term is owned, and NULL where there is none.
typedef struct {
    Term *truth, *predicted, *probability;
    Term *target; // what the truth is called: T, where its values are in truth(T)
    Term *logit, *low, *high;
    Term *count, *weight, *trials, *by;
    Names classes;         // those with a probability column; of two, the positive alone
    size_t *class_columns; // the column of each, where the header named them
} ScoreTerms;

// Free them even if this fails.
bool score_terms_find(ScoreTerms *terms, const Program *program, const ScoreSettings *settings,
                      Error *error);
void score_terms_free(ScoreTerms *terms);
