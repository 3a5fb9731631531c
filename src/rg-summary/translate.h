// From terms of the raw columns to the steps of an export.
#pragma once

#include "header/recipe.h"
#include "sniff/marks.h"
#include "steps.h"
#include "term/spline.h"

// After a fault the translation goes on with missing values, and its result is not to be used.
typedef struct {
    Steps steps;
    const Recipe *recipe;
    MarkRules marks;
    Names date_columns, columns_with_units; // that have been read
    Error fault;                            // the first
} Translator;

Expression translate_number(Translator *translator, const Term *term);
Expression translate_string(Translator *translator, Text text);

// The value that goes with the term's label, or with a category's level.
Expression translate_lookup(Translator *translator, const Term *term, LevelValues levels);

// The sum of the spline's columns at x, each times its weight.
Expression translate_spline(Translator *translator, const Spline *spline, Expression x,
                            const double *weights);
