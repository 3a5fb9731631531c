// What a fit would trip on, in a few words. Remarks are joined by semicolons.
#pragma once

#include "summary.h"

// What distorts a column's figures: nulls, strays, spikes.
void remark_on_values(Buffer *out, const Summary *summary);

// What makes it a poor predictor: a constant, an identifier.
void remark_on_usefulness(Buffer *out, const Summary *summary);

// Then only such as 01/01/2024 have been read, and they are no fair sample.
bool has_unordered_dates(const Summary *summary);
