// A model's terms as a person counts them: a category or a spline is one, with all its columns,
// even where --one-hot wrote those out.
#pragma once

#include "questions.h"

typedef struct {
    Term *term;
    char *title;
    CoefficientSet estimated;
    size_t aliased, absorbed; // how many of its coefficients are
} WholeTerm;

typedef struct {
    WholeTerm *items;
    size_t count;
} WholeTerms;

// In the design's order, without the bias.
WholeTerms whole_terms_of(const Model *model);
void whole_terms_free(WholeTerms *terms);

// Says which terms are wholly or partly left out of an answer.
void note_terms_left_out(const WholeTerms *terms, const Context *context);
