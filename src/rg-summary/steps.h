// A prediction as a list of named values, written in some other language. A missing number is
// that language's own: NULL, NaN or an error, which passes through its arithmetic.
#pragma once

#include "base/names.h"
#include "csv/missing.h"
#include "term/functions.h"
#include "term/levels.h"

// The number of an expression among the steps.
typedef size_t Expression;

typedef struct {
    char *text;
    size_t layer; // the last that it needs; 0 for a constant or a raw column
    bool is_atom; // a name or a constant, and so cheap to repeat
} ExpressionText;

typedef struct {
    char *name;
    Expression value;
    size_t layer; // from 1: it uses only the names of earlier layers
} NamedValue;

// A number for each of some labels. NaN stands for a missing result.
typedef struct {
    const Names *labels;
    const double *values;
    double otherwise;         // for a label that is present, and none of these
    bool are_codes;           // so 038 is not 38
    bool refuses_look_alikes; // one that differs from these only in case or a full stop is missing
} LevelValues;

// How a label is matched: as it is, by its value, or as true and false are, in any case.
typedef enum { LEVEL_TEXT, LEVEL_NUMBER, LEVEL_TRUTH } LevelKind;

// Sets `number` for a LEVEL_NUMBER.
static inline LevelKind level_kind(LevelValues levels, size_t place, double *number)
{
    Text label = names_text(levels.labels, place);
    if (!levels.are_codes && label_is_number(label, number))
        return LEVEL_NUMBER;
    return label_truth(label) < 0 ? LEVEL_TEXT : LEVEL_TRUTH;
}

// A column of the table.
typedef struct {
    Text name, unit; // the unit may be empty
    Text header; // as in training: DT[us/ft], so that a table in other units is not taken for it
    bool is_percent; // its cells were written as 8.9%
    const MissingMarks *marks;

    // A number may be no ordinary one, or have to match a limit exactly; a label, to be told from a
    // missing one. Otherwise a shorter way to read it will do.
    bool needs_care;
    const char *text; // for a label or such a number, what put_text_column gave; else NULL
} RawColumn;

typedef struct Steps Steps;

// What stands around the branches of a choice. In `branch`, $1 is a condition and $2 its value.
typedef struct {
    const char *start, *branch, *end;
} ChoiceSyntax;

// Templates for a column of dates, each of which may also be a time of day alone.
typedef struct {
    bool is_text;      // the column is read as labels, and else as numbers
    const char *check; // $1 is that. It gives the date which is $1 to the others; NULL if the same
    const char *days;  // since 1970-01-01, in UTC
    const char *year, *month, *day, *weekday, *yearday, *hour; // as written

    // The date as it was written, where a database may show it in another zone; or NULL. `zone` is
    // that of the training table, in minutes, or NaN if it is not known.
    Expression (*as_written)(Steps *steps, Expression date, double zone);
} DateSyntax;

typedef struct {
    const char *title;
    size_t template_offset; // in Translations
    const char *missing;
    const char *name_prefix;     // of the named values
    const char *fraction_suffix; // that makes 0.5 a double; or NULL
    const char *sum_break;       // what stands before each sign in a sum
    size_t longest_repeated;     // text that is repeated rather than named

    const char *finite;      // $1, unless that has overflowed; NULL if that is so already
    const char *odds;        // exp($1), but held short of overflowing
    const char *whole_power; // $1^$2 for a whole $2 above 0, if that is shorter; or NULL
    const char *lacks_label; // 1 if the label $1 is missing, and else 0
    const char *as_read;     // the number $1 as a cell would be read, if that rounds it; or NULL
    bool labels_as_numbers;  // put_lookup finds a number in a label's text by itself
    ChoiceSyntax choice;     // it is missing if no condition holds
    DateSyntax dates;

    // 0, but missing if the label $1 is $2, the header of its column. NULL where a column that the
    // table lacks is always an error.
    const char *absence_guard;

    void (*put_string)(Buffer *out, Text text);
    void (*put_text_column)(Buffer *out, Text header); // NULL unless cells are read from their text
    void (*put_number_column)(Buffer *out, Steps *steps, const RawColumn *source);
    void (*put_label_column)(Buffer *out, Steps *steps, const RawColumn *source);

    // `text` is NULL for a number that is computed, and `number` where no label needs it.
    void (*put_lookup)(Buffer *out, Steps *steps, const char *text, const char *number,
                       LevelValues levels);

    // The whole export. False if it passes a limit of the language.
    bool (*put_program)(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error);
} Language;

extern const Language excel_language, sql_language, python_language;

// Set the language; the rest starts zeroed.
struct Steps {
    const Language *language;
    ExpressionText *expressions;
    size_t expression_count;
    NamedValue *values;
    size_t value_count;
    Names named;   // the text of each value, so that none is worked out twice
    Names tables;  // the text of constants that a program sets up once
    Names columns; // the header of each that is read
};

void steps_free(Steps *steps);

static inline const char *steps_text(const Steps *steps, Expression expression)
{
    return steps->expressions[expression].text;
}

// Takes over the text, which is made of those parts.
Expression steps_add(Steps *steps, Buffer *text, const Expression *parts, size_t count);
Expression steps_constant(Steps *steps, double value);

// A name for it, unless it is an atom already.
Expression steps_name(Steps *steps, Expression expression);

// The same, unless it is short enough to repeat.
Expression steps_share(Steps *steps, Expression expression);

// Fills in a template, sharing any argument that it repeats.
Expression steps_fill(Steps *steps, const char *template, const Expression *arguments,
                      size_t count);

// The function's template in this language; or NULL.
const char *steps_template(const Steps *steps, const Function *function);

// A call of a function or an operator that has a template.
Expression steps_call(Steps *steps, const Function *function, const Expression *arguments,
                      size_t count);
Expression steps_operate(Steps *steps, TermKind kind, Expression left, Expression right);
Expression steps_call_named(Steps *steps, const char *name, const Expression *arguments,
                            size_t count);

// A sum of multiples is written as a person would: 1 + 2*x - 3*y. For the 1, the value is
// NOT_FOUND.
Expression steps_multiple(Steps *steps, double coefficient, Expression value);
Expression steps_sum(Steps *steps, const Expression *parts, size_t count);

// Each condition is followed by its value.
Expression steps_choose(Steps *steps, const Expression *branches, size_t count);

// In brackets if it is negative, since two minus signs start a comment in SQL.
void put_constant(Buffer *out, const Language *language, double value);
