// The one table of functions, and that of operators. The parser, the speller, the evaluator and
// the exports know a function of numbers only by its row.
//
// A function of numbers is one row in functions.c and one kernel in row_kernels.c. One that looks
// at other rows has a Window in their place (window_kernels.c), and one that learns has a Learner
// (learners.c).
#pragma once

#include "base/names.h"
#include "term/term.h"

// Each array has a number for each row, and NaN where it is missing. What is not finite in `out`
// is made missing afterwards, so a kernel need not look for it. But it must itself give NaN for
// a missing argument, as OF_ONE and OF_TWO do.
typedef void RowKernel(const double *const *arguments, size_t count, double *out, size_t rows);

RowKernel row_or, row_and, row_not;
RowKernel row_less, row_at_most, row_greater, row_at_least, row_equal, row_unequal;
RowKernel row_add, row_subtract, row_multiply, row_divide, row_negate, row_power;
RowKernel row_log, row_log10, row_log2, row_exp, row_sqrt, row_abs, row_floor;
RowKernel row_sin, row_cos, row_pi;
RowKernel row_min, row_max, row_clip;
RowKernel row_missing, row_coalesce, row_if;
RowKernel row_year, row_month, row_day, row_weekday, row_yearday, row_hour;
RowKernel row_basis;

// A label for each row. One thread's; its labels are in canonical form, and keep their codes.
typedef struct {
    Names labels;
    int32_t *codes; // or NO_LEVEL
    size_t capacity;
} LabelValues;

// An argument of a function that gives labels. Only a condition is numbers.
typedef struct {
    const double *numbers;
    const LabelValues *labels;
} LabelArgument;

// `listed` holds the call's literals, which are not among the arguments.
typedef void LabelKernel(const LabelArgument *arguments, size_t count, const Names *listed,
                         LabelValues *out, size_t rows);

typedef struct Window Window;   // see windows.h
typedef struct Learner Learner; // see learners.h

// How other languages write a call. $1 is the first argument, and $* all of them, with commas.
// Without $*, a function of any number of arguments is applied to them in pairs. Each must give its
// language's missing value where the kernel gives NaN; in Python, _of sees to that. NULL where a
// language has no way.
typedef struct {
    const char *excel, *sql, *python;
} Translations;

enum { ANY_NUMBER = SIZE_MAX };

struct Function {
    const char *name;
    const char *example; // of a call, for messages
    size_t fewest, most; // arguments

    // Arguments are terms, but for those from these places on. A 0 stands for none.
    size_t constants_from; // numbers, written out
    size_t literals_from;  // labels; and they end the constants

    RowKernel *kernel;
    LabelKernel *label_kernel; // used where it has no other, or an argument is labels
    const Window *window;
    const Learner *learner;

    bool has_condition;        // its first argument is one, and so is numbers even among labels
    bool takes_numbers;        // all its arguments are numbers, though it gives labels
    bool takes_category;       // a dot within it may stand for one
    bool takes_date;           // apart, as it was written
    bool is_whole_predictor;   // it stands for several columns, or for a category, and not for a
                               // number
    size_t arguments_in_title; // what it has learnt comes after these; 0 for all

    // Refuses arguments that the counts above allow. May be NULL.
    bool (*check)(const Term *call, Error *error);

    Translations as;
};

const Function *function_named(Text name); // or NULL
extern const Function functions[];         // ends with one that has no name

// Whether the argument at that place is a term, to be worked out for each row.
bool argument_varies(const Function *function, size_t place);

// From the loosest to the tightest.
typedef enum {
    BINDS_OR = 1,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER,
    BINDS_WHOLE, // names, numbers and calls
} Binding;

typedef struct {
    Function function; // its name is its symbol
    Binding binding;
} Operator;

extern const Operator operators[TERM_KINDS]; // from TERM_OR on

Binding binding_of(const Term *term);
