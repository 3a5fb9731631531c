// Whether a table's labels can be classes, their order, and which of two is the positive.
#pragma once

#include "score/confusion.h"
#include "score/predictions.h"

enum { MOST_LABELS = 100 };

// As the labels come, so that a column of measurements is refused early.
bool classes_check_count(const Names *labels, const Predictions *predictions, Error *error);

// True against 1 would otherwise score as all wrong. The matrix has no margins yet.
bool classes_check_shared(const Names *labels, const Predictions *predictions,
                          const Confusion *confusion, Error *error);

// The labels' codes in order, which the caller frees; or NULL after a fault. Of two, the positive
// is the second. A lone label is first given an opposite.
size_t *classes_order(Names *labels, const Predictions *predictions, Error *error);
