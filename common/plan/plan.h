// A design's columns, bound to a table. A predictor may stand for many: powers, pairs, the columns
// of a spline, and products with categories.
#pragma once

#include "header/recipe.h"
#include "plan/learn.h"

typedef enum { OUT_VALUES, OUT_CATEGORY, OUT_SLOPES, OUT_BIAS } OutKind;

typedef struct {
    OutKind kind;
    Operand operand; // of slopes: the number that they multiply
    Term *term;
    size_t category; // of slopes: the column of their cat(...)
    bool guessed;    // a category only because its column looked like text
    Tag role;
    bool by_default; // a predictor that nobody named
} OutColumn;

typedef struct {
    Program program;
    OutColumn *columns;
    size_t count;
    Names headers; // in step with the columns
    Recipe recipe;
} Plan;

// Takes over the column's term, and returns the column's place. A repeat is added only once.
size_t plan_add_column(Plan *plan, OutColumn column);

// The predictors have learnt their constants. With `one_hot` every column is written out as
// numbers.
bool plan_add_predictors(Plan *plan, const AskedTerm *predictors, size_t count, bool one_hot,
                         Error *error);

// Whether a predictor, or a factor of one, is just one column of numbers.
bool is_plain_number(const Program *program, const Term *term);

// A column's header, with the recipe as it now stands if that is the bias.
void plan_put_header(Buffer *out, const Plan *plan, size_t column);
void plan_free(Plan *plan);
