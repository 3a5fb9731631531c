// Terms bound to a table: a list of steps, each of which gives a number or a label for every row.
//
// scope.c says what a name means, definitions.c adds those of --let, bind.c makes the steps, and
// frame.c runs them. While the table is run, threads only read the program; the one whose turn it
// is to merge adds to the tallies.
#pragma once

#include "sniff/nulls.h"
#include "table/table.h"
#include "term/functions.h"

typedef enum {
    // These give numbers.
    STEP_COLUMN,
    STEP_CONSTANT,
    STEP_CALL,       // of a function or an operator
    STEP_WINDOW,     // worked out before the block's other steps: see windows.h
    STEP_POSITION,   // likewise: see positions.h
    STEP_LABEL_TEST, // 1 where the label is `label`; an empty one tests for a missing label

    // These give labels.
    STEP_LABELS, // a column's, or an earlier step's numbers as text
    STEP_LABEL_CONSTANT,
    STEP_LABEL_CALL,
} StepKind;

// Where a term's values are. A plain column has `column`; `step` is NOT_FOUND for its labels.
typedef struct {
    size_t column, step;
} Operand;

#define NO_OPERAND ((Operand){NOT_FOUND, NOT_FOUND})

static inline bool is_bound(Operand operand)
{
    return operand.column != NOT_FOUND || operand.step != NOT_FOUND;
}

typedef struct {
    StepKind kind;
    const Function *function;
    LabelKernel *label_kernel;
    size_t *arguments; // earlier steps
    size_t count;
    size_t column;   // that it reads, or NOT_FOUND
    bool as_written; // a date is read without regard to its zone
    double number;   // a constant, or a window's length
    Text label;      // owned
    Names listed;    // a call's literals
    char *title;

    bool feeds_window, follows_window;
    size_t window; // its number among the windows

    bool must_match; // the user typed the label, so it may be a slip
    NullWatch nulls;
    size_t tally; // of matches, or of undefined results
} Step;

static inline bool gives_labels(const Step *step)
{
    return step->kind >= STEP_LABELS;
}

void step_free(Step *step);

typedef struct {
    Term *name, *term;
    size_t step; // NOT_FOUND until it is needed as numbers
    bool used;
    bool recorded; // by a model, so it need not be used
    size_t place;  // among those that the model recorded
} Definition;

typedef struct WindowStage WindowStage;

typedef struct {
    Table *table;
    bool reads_design;
    bool checks_levels; // against a model's, so lump() must not hide a misspelt one
    bool from_user;     // the terms being added were typed, not stored

    Definition *definitions;
    size_t definition_count, visible; // a definition sees only those before it

    Step *steps;
    size_t step_count;
    Names step_keys;       // so that no step is done twice
    size_t *label_columns; // those of the table that are read as labels
    size_t label_count;
    Names named_labels;  // in comparisons
    bool checks_one_hot; // against a model's levels, which finds a label in the wrong case too

    size_t filter;                       // the step of --where, or NOT_FOUND
    size_t filter_steps, filter_labels;  // how many of each come no later
    size_t filter_false, filter_missing; // the rows that it has left out, by its value there

    Term *group;          // where windows stop; or NULL
    Term *positions;      // where they stopped before, if the rows carry that; or NULL
    WindowStage *windows; // NULL until there is one
} Program;

// It must not be moved once it has a window.
void program_init(Program *program, Table *table);
// One with the same table, definitions, group and positions, and no steps.
void program_init_like(Program *program, const Program *other);
void program_free(Program *program);

// Once the table has been read: the notes, and the refusals that need all of it.
bool program_finish(const Program *program, Error *error);

// Names: scope.c and typed.c

// Parses typed text, in which anything that is exactly a column's name is that column.
Term *program_parse(const Program *program, Text text, Error *error);
Term *program_parse_item(const Program *program, Text *rest, Error *error);

// Whether the table has all that the term is made of. The second says what it lacks.
bool program_has(const Program *program, const Term *term);
bool program_require(const Program *program, const Term *term, Error *error);

bool program_defines(const Program *program, const Term *term); // any of its columns
bool program_is_text(const Program *program, const Term *term); // a category, or other labels

// Marks the table's columns that go into a term.
void program_mark_sources(const Program *program, const Term *term, bool *sources);

// --let: definitions.c

bool program_define(Program *program, Strings definitions, Error *error); // each NAME=TERM

// The same, together with those that a model recorded. A typed one replaces those of its name.
// `applied` are those that the table has been through already, and none is applied twice.
bool program_replay(Program *program, Strings recorded, Strings typed, Strings applied,
                    Error *error);

// NAME=TERM, as program_replay takes it. The caller frees it.
char *definition_spelling(const Definition *definition);

// Takes NAME= off the front of a definition. The caller frees the name.
Term *definition_cut_name(Text *definition);

// The term of such a definition, if it is of that name; else NULL. The caller frees it.
Term *definition_of(const char *definition, Text name);

bool program_check_definitions_used(const Program *program, Error *error);

// Steps: bind.c. Each gives the columns of a typed term their names as the table has them.

// Rows where the term is not true are dropped before any later term is read.
bool program_add_filter(Program *program, Term *term, Error *error);

bool program_add_labels(Program *program, Term *term, Operand *operand, Error *error);
bool program_add_numbers(Program *program, Term *term, Operand *operand, Error *error);
// The same; but for a spline, the number that its columns are made from.
bool program_add_source(Program *program, Term *term, Operand *operand, Error *error);

// Each row's position, in a program that has a window. The term only names the step.
Operand program_add_positions(Program *program, const Term *term);

bool program_add_values(Program *program, Term *term, Operand *operand,
                        Error *error); // whichever it has
