// A header whose names are spread over several lines. No one of them can be taken for the whole.
#pragma once

#include "sniff/header.h"

// The last record of such a header, or NO_RECORD.
size_t last_stacked_line(const Sample *sample, const Heading *heading, char separator);
