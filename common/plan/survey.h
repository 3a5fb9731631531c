// One pass over a table, which gathers the values of some terms for them to learn from.
#pragma once

#include "number/values.h"
#include "plan/learn.h"
#include "term/learners.h"

typedef struct {
    // What the caller asks.
    Term *term;
    size_t visible;   // how many definitions it sees
    size_t quantiles; // how many will be wanted of its numbers; 0 to count its labels instead
    bool seeks_gaps;
    bool seeks_identifier; // so the first values may be enough

    // What is found. The quantiles are left to the caller.
    Evidence evidence;
    ValueSet values, repeats; // the second only where rows stand for several

    Operand operand;
    double *different; // the first few numbers that are
    Names labels;
    size_t *rows, row_count; // for each label
} Variable;

// The caller sets the first four fields, and zeroes the rest.
typedef struct {
    LearningRows rows;
    bool takes_fractions; // as counts, and rounds them up
    Variable *variables;
    size_t count;

    Program program;
    Spool spool; // the values of them all
    Operand count_operand, trials_operand, target_operand;
    double expanded_rows;
} Survey;

// Free it even if this fails.
bool survey_run(Survey *survey, const Program *scope, Error *error);
void survey_free(Survey *survey);
