// Which of the columns of rg-predict --explain belong to one column of the table.
#pragma once

#include "points.h"

typedef struct {
    size_t *items; // columns of the table
    size_t count;
} ColumnList;

typedef struct {
    ColumnList all;   // every effect(...), the bias too
    ColumnList own;   // those whose sum is drawn
    size_t category;  // the column whose levels each have a curve, or NOT_FOUND
    bool is_category; // the column itself is one
} EffectTerms;

// Free them even if this fails.
bool effect_terms_find(EffectTerms *effects, const Table *table, size_t column, Error *error);
void effect_terms_free(EffectTerms *effects);
