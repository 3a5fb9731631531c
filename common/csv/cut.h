// Cuts a source into blocks. A block is the records that end within a fixed window, so its bounds
// depend on the content alone, and sums come out the same on every run. Only a live table, which
// nothing is summed over, is also cut where its input pauses.
#pragma once

#include "csv/block.h"
#include "csv/source.h"

// Used by one thread at a time.
typedef struct {
    Source *source;
    size_t window;     // in bytes; it is widened for a record that is longer
    bool after_return; // the last block ended with a CR, which may be half of a CRLF
    bool stopped;      // the last block holds a fault, and no other can follow
} Cutter;

Cutter cutter_for(Source *source, size_t width, const TableOptions *options);

// Gives the block, which knows its file, its text. False if the source cannot be read.
bool cut_block(Cutter *cutter, Block *block, Error *error);

// How much of the text is records that have ended. It needs a block's margin after it.
size_t length_of_whole_records(Text text, char separator);

// Gives the block a copy of whole records.
void cut_copy(Block *block, Text records);

// Leaves the block without text.
void cut_nothing(Block *block);

// Ends the block with a fault, if its last line tells that an earlier tool failed.
void cut_before_failure(Block *block);
