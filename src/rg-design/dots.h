// The default predictors, and the dot that stands for each of them in turn.
#pragma once

#include "term/learn.h"

bool any_has_dot(Term *const *terms, size_t count);

// Lists copies of the typed terms, with a copy for each default predictor of one that has a dot.
// `taken` marks the table's columns that are no default predictor.
void expand_dots(const Program *program, const bool *taken, Term *const *typed, size_t typed_count,
                 Pupil **predictors, size_t *count);
