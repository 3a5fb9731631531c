// A column's unit, and the names that it has with and without it.
#pragma once

#include "csv/dialect.h"
#include "sniff/header.h"

// Takes units out of the names, and from a row of units. Sets `header` and `whole_name`.
void sniff_column_units(Dialect *dialect, const Sample *sample, const Heading *heading,
                        const TableOptions *options);

// Gives a unit to a column that has none.
void column_set_unit(Column *column, Text unit);
