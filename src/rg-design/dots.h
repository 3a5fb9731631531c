// The default predictors, and the dot that stands for each of them in turn.
#pragma once

#include "plan/learn.h"

bool any_has_dot(Term *const *terms, size_t count);

typedef struct {
    const Program *program;
    Term **columns;
    size_t count;
} Defaults;

// `taken` marks the table's columns that are no default predictor. If some column may be an
// identifier, the table is read to find out.
bool defaults_list(Defaults *defaults, const bool *taken, Term *const *typed, size_t typed_count,
                   const LearningRows *rows, Error *error);
void defaults_free(Defaults *defaults);

// Appends a copy of the term or, if it has a dot, a copy for each default predictor.
void expand_dots(const Defaults *defaults, const Term *term, AskedTerm **predictors, size_t *count);
