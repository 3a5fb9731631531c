// What is known of one column of one file. sniff/ decides it and table/ completes it, before any
// of the file's rows is read, and from then on every thread may read it.
#pragma once

#include "csv/missing.h"
#include "kernel/kernel.h"
#include "number/date.h"
#include "unit/units.h"

typedef enum { COLUMN_NUMBER, COLUMN_DATE, COLUMN_TEXT } ColumnType;

typedef struct Column Column;

enum { LONGEST_CELL_UNIT = 16 }; // in bytes; what is longer is a phrase

// How to read a cell that is wanted as a number, but is neither a plain one nor missing.
// The styles of users' tables are in sniff/styles.c. The functions run in parallel.
typedef struct {
    bool (*read)(const Column *column, Text cell, char point, double *value);
    const char *(*remedy)(const Column *column, Text cell); // for one that cannot be read

    // Whether it has two meanings, of which only the user can choose. May be NULL.
    bool (*is_doubtful)(const Column *column, Text cell);

    // Writes any cell as the next tool needs it, in no more than its own length, a number and a
    // unit, and returns the end; or NULL, where it is to be passed on as it stands.
    // Only for numbers.
    char *(*respell)(const Column *column, Text cell, char point, char *out);
} CellStyle;

struct Column {
    Text name;       // DT; but DT[us/ft] where another column would be DT too
    Text whole_name; // DT[us/ft], wherever the unit came from; just the name, without one
    Text header;     // as the file has it
    char *unit;      // from the name, a row of units or the cells; else NULL
    const CellStyle *style;
    const MissingMarks *marks;
    int censored; // as in TableOptions
    ColumnType type;
    bool shows_no_value; // so far, and so its type is only presumed
    bool is_unsettled;   // rows further down may yet tell its type, or its order of day and month

    // Numbers.
    bool is_money;           // and so its unit may stand first
    bool groups_thousands;   // 1,234 is known to be a thousand and more
    bool shows_no_mark;      // no number in the table's first rows shows which mark is decimal
    bool may_be_european;    // and the table's custom is that a point groups thousands
    bool doubts_points;      // 1.234 may be that, for all we know
    bool has_formatting;     // its first cells have such as <0,5 or 1 234
    char *cell_unit;         // what each cell bears, such as % or m; else NULL
    const char *passed_unit; // the table's cell unit, if cells keep it when passed on; else NULL
    Conversion to_table_unit, to_wanted_unit; // for passing rows on, and for reading them
    char *wanted_unit;                        // in the table's first file; or NULL
    const char *wanted_by;
    Extent wanted_range; // where that has met the column; or zeros

    // Labels.
    const char *doubtful_mark; // a default mark that may be one of its labels; else NULL
    bool has_codes;            // it has both numbers and words, so 038 is not 38
    bool codes_are_known;      // from a model, and not to be judged from the values
    bool is_identifier;        // text, with nearly every value in the first records different
    bool holds_truth;          // its first values are all true or false
    bool is_one_word; // text on the evidence of one word, which may yet prove a missing mark

    DateOrder date_order;
    ClockKind clock;     // of the first value that has a time, in any file so far
    double zone_minutes; // ahead of UTC, in all the first values that have a zone; else NaN
};

// Reads the usual cell of a column with units, such as 8.9% or $12, at a third of the cost of
// taking it apart. `digits` is then the plain number in it.
bool column_read_usual_cell(const Column *column, Text cell, char point, Text *digits,
                            double *value);

// A cell in the file's own unit, for what only watches. NaN if it is missing or no number.
double column_number(const Column *column, Text cell, char point);

// By either of its names, in any case.
static inline bool column_answers_to(const Column *column, Text name)
{
    return text_equal_ignoring_case(name, column->name) ||
           text_equal_ignoring_case(name, column->whole_name);
}

// The header under which its cells are passed on.
static inline Text column_passed_name(const Column *column)
{
    return column->passed_unit ? column->name : column->whole_name;
}

// Whether some of its numbers would mean something else to the next tool, as they stand.
static inline bool column_is_respelt(const Column *column)
{
    if (!column->style->respell)
        return false;
    return column->cell_unit || column->passed_unit || column->groups_thousands ||
           column->has_formatting || column->to_table_unit.changes;
}

// Plain numbers and nothing else, as in a design.
extern const CellStyle plain_style;
