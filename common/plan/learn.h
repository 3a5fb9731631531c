// The passes over a table in which terms learn their constants.
#pragma once

#include "term/program.h"

// A term as it was asked for, which may have calls in it that learn.
typedef struct {
    Term *term;        // changed in place
    bool by_default;   // a dot stood for its column, so nobody expects much of that one
    Term **companions; // predictors that come with what it has learnt, as missing(x) with impute(x)
    size_t companion_count;
} AskedTerm;

void asked_term_free(AskedTerm *asked);

// Drops those rows of a block that are not to be learnt from. It runs in parallel, and returns
// either NULL, or a count for each row in place of the table's own.
typedef struct {
    const double *(*apply)(const void *context, Block *block, Buffer *memory);
    void (*rename)(const void *context, Term *term); // for a message, if the table is a design
    const void *context;
} RowChoice;

// Which rows terms learn from. Any of the terms may be NULL, and the choice zeroed.
typedef struct {
    const Term *filter;
    Term *count, *trials; // how many rows each stands for; they are among the asked terms
    const Term *target;   // only whether it is missing matters
    RowChoice choice;
    size_t memory; // for the table's text and its values
} LearningRows;

// Whether the term, or a definition that it uses, has yet to learn.
bool term_waits_to_learn(const Program *scope, const Term *term);

// `scope` has the definitions and the group, and no steps; its definitions learn too. There is a
// pass for each depth of nesting, and none if nothing learns. The table is left ready to run again.
bool learn_terms(Program *scope, const LearningRows *rows, AskedTerm *asked, size_t count,
                 Error *error);

// Sets `is_identifier` for each of the table's columns that is listed, in a pass of the same kind.
bool learn_identifiers(const Program *scope, const LearningRows *rows, const size_t *columns,
                       size_t count, bool *is_identifier, Error *error);
