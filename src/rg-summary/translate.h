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
    Names columns, repeated_columns;        // that the terms have; and have more than once
    Names careful_columns;                  // see RawColumn
    bool repeats_terms;                     // each is translated for several equations
    Error fault;                            // the first

    // Each guard is to be added to the prediction. It is 0, or missing where a cell would be
    // misread.
    Expression *guards;
    size_t guard_count;
    size_t gap_depth; // how many of the terms around this one make a value of a missing one
    Names guarded_columns;
    Names open_columns;       // in which a label that the model has not seen gives a value
    Names self_named_columns; // that have a level of their own name
} Translator;

void translator_free(Translator *translator);

// Shows it each term before any is translated. With `needs_care`, all its columns are so read.
void translator_survey(Translator *translator, const Term *term, bool needs_care);

// Once the terms are translated, adds guards for the columns whose absence would go unnoticed.
void translate_absence_guards(Translator *translator);

// The first records a fault, and gives a missing value. The second does so for unfit text.
Expression translator_refuse(Translator *translator, const Term *term, const char *reason);
void translator_check_text(Translator *translator, Text text);

typedef enum {
    AS_NUMBER,
    AS_LABEL,
    AS_LEVEL, // to be looked up among levels, which no missing mark is
} Reading;

Expression translate_column(Translator *translator, Text name, Reading reading);
Expression translate_number(Translator *translator, const Term *term);
Expression translate_string(Translator *translator, Text text);

// The value that goes with the term's label, or with a category's level.
Expression translate_lookup(Translator *translator, const Term *term, LevelValues levels);

// Each gives 1 or 0: for any term that is missing, and for a test such as zone=shale.
Expression translate_missing(Translator *translator, const Term *term);
Expression translate_label_test(Translator *translator, const Term *test);

// The sum of the spline's columns at x, each times its weight.
Expression translate_spline(Translator *translator, const Spline *spline, Expression x,
                            const double *weights);
