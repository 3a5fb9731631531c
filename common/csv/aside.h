// Records that are not rows: repeats of the header, and those of another width. What they looked
// like is kept for the watches, since the next row takes the place of their fields.
#pragma once

#include "csv/block.h"

typedef struct {
    size_t width, filled;
    size_t numbers;           // fields that start as a number does
    size_t words_for_numbers; // the other filled ones, in columns that are not text
    bool is_all_names;        // no numeric column is empty, and no word stands twice in succession
    bool shares_a_name;       // with the header
    bool moves_first_name;    // has the header's first name in another place
} RecordLook;

struct Aside {
    size_t rows_above, offset; // in its block
    bool is_repeat;
    RecordLook look;
};

// Of the `count` fields from the block's `first` on.
RecordLook record_look(const Block *block, size_t first, size_t count);
bool row_has_number(const Block *block, size_t row);

// For a job that reads no numbers: flags the rows that reading them would have, and that the
// watches must see.
void block_flag_wordy_rows(Block *block);

// For the record whose `count` fields follow the last row's.
const Aside *block_set_aside(Block *block, size_t count, bool is_repeat);
