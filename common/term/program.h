// Terms bound to a table: a list of steps, each of which gives a column of numbers.
#pragma once

#include "sniff/nulls.h"
#include "table/table.h"
#include "term/term.h"

typedef struct {
    TermKind kind;      // TERM_COLUMN reads numbers; TERM_LITERAL compares a column's labels
    size_t left, right; // earlier steps; the same, where there is one operand
    size_t column;
    double number;
    char *spelling;
    Text label; // owned

    bool must_match; // the user typed the label, so it may be a slip
    double no_null;  // values from here up are known to be real
    NullWatch lows;
    size_t tally; // of matches, or of undefined results
} Step;

typedef struct {
    Term *name, *term;
    size_t step; // NOT_FOUND until it is needed as numbers
    bool used;
    bool recorded; // by a model, so it need not be used
} Definition;

typedef struct {
    Table *table;
    Step *steps;
    size_t step_count;
    Names step_keys; // so that no step is done twice
    Definition *definitions;
    size_t definition_count, visible;    // a definition sees only those before it
    size_t filter, filter_steps;         // the step of --where, and how many come no later
    size_t filter_false, filter_missing; // the rows that it has left out, by its value there
    size_t *label_columns;               // those of the table that are read as labels
    size_t label_count, filter_labels;   // how many, and how many of them the filter reads
    bool from_user;                      // the terms being added were typed, not stored
} Program;

// Where a term's values are. A plain column has `column`; `step` is NOT_FOUND for its labels.
typedef struct {
    size_t column, step;
} Operand;

void program_init(Program *program, Table *table);
void program_free(Program *program);

// Parses typed text, in which anything that is exactly a column's name is that column.
Term *program_parse(const Program *program, Text text, Error *error);
Term *program_parse_item(const Program *program, Text *rest, Error *error);

bool program_define(Program *program, Strings definitions, Error *error); // each NAME=TERM
// The same, together with those that a model recorded. A typed one replaces those of its name.
// `applied` are those that the table has been through already, and none is applied twice.
bool program_replay(Program *program, Strings recorded, Strings typed, Strings applied,
                    Error *error);

// NAME=TERM, as program_replay takes it. The caller frees it.
char *definition_spelling(const Definition *definition);
bool program_check_definitions_used(const Program *program, Error *error);

// Rows where the term is not true are dropped before any later term is read.
bool program_add_filter(Program *program, Term *term, Error *error);

// Each gives the columns of a typed term their names as the table has them.
bool program_add_numbers(Program *program, Term *term, Operand *operand, Error *error);
bool program_add_labels(Program *program, Term *term, Operand *operand, Error *error);

// Labels for a text column or cat(...), numbers for the rest.
bool program_add_values(Program *program, Term *term, Operand *operand, Error *error);

bool program_defines(const Program *program, const Term *term); // any of its columns

// Whether the table has all that the term is made of.
bool program_has(Program *program, const Term *term);
bool program_is_text(Program *program, const Term *term);

// Marks the table's columns that go into a step.
void program_mark_sources(const Program *program, Operand operand, bool *sources);

// Once the table has been read: the notes, and the refusals that need all of it.
bool program_finish(const Program *program, Error *error);
