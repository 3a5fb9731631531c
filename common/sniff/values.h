// Tells a column's type from its first values. Each different value has one vote, so that no run
// of one stray word outvotes the numbers.
#pragma once

#include "base/names.h"
#include "csv/column.h"

// Zeroed, it is empty.
typedef struct {
    Names distinct;
    size_t cells;
} ColumnValues;

// Leaves out what is missing, and the header where it comes again.
void column_values_add(ColumnValues *values, const Column *column, Text cell, char point);

// Sets the column's type and style, and what goes with that type. There must be a value.
void decide_type(Column *column, const ColumnValues *values);

void column_set_type(Column *column, ColumnType type);

bool looks_like_identifier(size_t distinct, size_t count);
