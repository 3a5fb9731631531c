// Codes: in a column that holds words as well as numbers, 038 and 38 are different labels.
// A fitter sees too few rows at first to tell such a column, so the recipe names it.
#pragma once

#include "header/recipe.h"
#include "term/scope.h"

// Adds the columns of codes whose labels the term uses, and the definitions that lead to them.
void record_codes(Recipe *recipe, const Program *program, const Term *term);

// The same for a group or for classes, which are labels even where most of them are numbers.
void record_label_codes(Recipe *recipe, const Program *program, const Term *labels);

bool term_has_codes(const Term *term, const Recipe *recipe);

// Makes a literal such as 038 a label if `labels` has codes, and otherwise a number.
void settle_literal(Scope scope, const Term *labels, Term *literal);
