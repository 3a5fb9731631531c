// Whether the record below a header gives the units of its columns.
#pragma once

#include "sniff/sample.h"

// Whether the cell is one of "a|b|c", in any case.
bool is_any_of(Text cell, const char *words);

bool is_all_dashes(const Sample *sample, size_t record);
bool is_units_row(const Sample *sample, size_t record);
