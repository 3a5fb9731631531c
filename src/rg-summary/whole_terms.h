// A model's terms as a person counts them: a category or a spline is one, with all its columns,
// even where --one-hot wrote those out.
#pragma once

#include "questions.h"

typedef struct {
    Term *term;
    char *title;
    CoefficientSet estimated;
    size_t aliased, absorbed; // how many of its coefficients are
    bool explains_aliases;    // some aliased column is a combination that has one of this term's
} WholeTerm;

typedef struct {
    WholeTerm *items;
    size_t count;
    const AliasTest *aliases;
    size_t *term_of_column; // NOT_FOUND for the bias
} WholeTerms;

// In the design's order, without the bias.
WholeTerms whole_terms_of(const Model *model);
void whole_terms_free(WholeTerms *terms);

// Whether the aliased columns of one term may be combinations that have another's columns.
bool is_aliased_with(const WholeTerms *terms, size_t aliased, size_t other);
