// A model's terms in the columns of the raw table.
#pragma once

#include "model/design.h"

// A copy with each --let written out. The caller frees it. NULL after a fault.
Term *term_in_raw_columns(const Design *design, const Term *term, Error *error);
