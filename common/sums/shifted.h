// X'WX of a wide block at a third of the exact cost, where the block itself proves that safe.
#pragma once

#include "sums/gram.h"

// Sets `gram` from the rows; or returns false, leaving it 0, if they need the exact sums.
bool gram_from_shifted(Triangle *gram, const RowLayout *layout, const Rows *rows, Buffer *scratch);
