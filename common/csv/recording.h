// The text of a table's blocks, kept so that it can be run again, even if it came from a pipe.
#pragma once

#include "base/spool.h"
#include "csv/block.h"

// Used by the thread that is taking a block. Zeroed, it is not in use.
typedef struct {
    Spool texts;
    const TableFile **files; // in step with the texts
    size_t count;
    bool is_complete;

    // Where it is not, a run goes on from the source once it has played these.
    size_t files_opened;
    bool after_return; // as the cutter left it
} Recording;

void recording_init(Recording *recording, size_t memory);
void recording_free(Recording *recording);

// Before the block is split, which may change its text.
bool recording_add(Recording *recording, const Block *block, Error *error);

// Gives the block its file and its text, as they were.
bool recording_play(const Recording *recording, size_t number, Block *block, Error *error);
