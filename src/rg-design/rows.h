// A block's rows, as the design has them.
#pragma once

#include "one_hot.h"

// `one_hot`, unless NULL, is told where the categories' cells are.
void put_design_rows(Buffer *text, const Plan *plan, const Frame *frame, const Block *block,
                     OneHotBlock *one_hot);
