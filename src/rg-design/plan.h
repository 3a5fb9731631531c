// The design's columns, worked out from the options and the table's header.
#pragma once

#include "term/program.h"

typedef struct {
    const char *target, *weight, *count, *offset, *group;
    Strings predictors, drop, keep, where, definitions;
    bool one_hot;
    size_t memory;
    TableOptions table;
} DesignSettings;

typedef enum { OUT_VALUES, OUT_CATEGORY, OUT_SLOPES, OUT_BIAS } OutKind;

typedef struct {
    OutKind kind;
    Operand operand; // of slopes: the number that they multiply
    Term *term;
    size_t category; // of slopes: the column of their cat(...)
    bool guessed;    // a category only because its column looked like text
} OutColumn;

typedef struct {
    Program program;
    OutColumn *columns;
    size_t count;
    Names headers; // in step with the columns
} Plan;

bool plan_make(Plan *plan, Table *table, const DesignSettings *settings, Error *error);
void plan_free(Plan *plan);
