// The design's columns, worked out from the options and the table's header.
#pragma once

#include "header/recipe.h"
#include "request.h"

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

bool plan_make(Plan *plan, Table *table, const DesignSettings *settings, Error *error);
// Takes over the column's term, and returns the column's place. A repeat is added only once.
size_t plan_add_column(Plan *plan, OutColumn column);

// A column's header, with the recipe as it now stands if that is the bias.
void plan_put_header(Buffer *out, const Plan *plan, size_t column);
void plan_free(Plan *plan);
