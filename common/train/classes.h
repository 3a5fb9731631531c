// A target's labels: whether they are classes at all, and their order.
#pragma once

#include "train/training.h"

// On the labels met so far, so that a target of measurements is refused at once.
bool check_class_labels(const Design *design, const Context *context, Error *error);

// On them all, once `sums` holds every row.
bool check_classes(const Training *training, const Sums *sums, const FitSettings *settings,
                   Error *error);

// The codes of the classes that the sums have, in order: the reference first, and so of
// two, the positive one last.
// The caller frees them.
size_t *classes_in_order(const Design *design, const Sums *sums, const char *positive,
                         size_t *count);
