// X'WX of many columns at a third of the exact cost, where the rows themselves prove that safe.
#pragma once

#include "sums/gram.h"
#include "sums/square.h"

enum { MOST_TILES = 8 };

// Rows that wait to be summed together. The caller sets the first field, and zeroes the rest.
typedef struct {
    Buffer *memory; // for the tiles
    size_t rows;
    double *shift; // for each dense column
    Matrix tiles[MOST_TILES];
    size_t tile_count;
    Square sums; // of the earlier tiles
} ShiftedRows;

// Whether so many rows of the layout could be summed in this way.
bool shifted_rows_may_do(const RowLayout *layout, size_t rows);

void shifted_rows_add(ShiftedRows *shifted, const RowLayout *layout, const Rows *rows);

// Adds them to `gram`; or returns false, and adds nothing, if they need the exact sums. Either way
// none are left.
bool shifted_rows_sum(ShiftedRows *shifted, const RowLayout *layout, Triangle *gram);
