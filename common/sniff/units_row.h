// Whether the record below a header gives the units of its columns.
#pragma once

#include "sniff/sample.h"

bool is_all_dashes(const Sample *sample, size_t record);
bool is_units_row(const Sample *sample, size_t record);
