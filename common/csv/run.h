// Runs a job on the blocks of one or more files, on every core.
#pragma once

#include "base/context.h"
#include "csv/block.h"
#include "csv/recording.h"
#include "csv/source.h"
#include "csv/stage.h"

// What a tool does with each block. States start zeroed, and a thread keeps its own throughout.
typedef struct {
    void *context;
    size_t state_size;
    void (*work)(void *context, void *state, Block *block);                // in parallel
    bool (*merge)(void *context, void *state, Block *block, Error *error); // in input order
    void (*release)(void *state);

    // If it is set and says true, a watch's refusal ends only that watch. Called as merge is.
    bool (*excuse)(void *context, Guard guard, const Error *refusal);

    // If it is set and says true, a rehearsal may end early. Called as merge is.
    bool (*has_seen_enough)(const void *context);
} BlockJob;

// A judgement on rows, made whatever the job is. It has one state for the run, which starts
// zeroed. But for `look`, its functions are called in input order, never two at once, and false
// ends the run.
typedef struct {
    Guard guard; // which switches it off
    size_t state_size;
    bool (*see_block)(void *state, const Block *block, Error *error); // before the job's merge

    // Each of these may be NULL.
    bool (*end_file)(void *state, Error *error);
    void (*start)(void *state, const void *owner); // that of the RunInput
    void (*release)(void *state);
    void (*look)(Block *block); // in parallel, and leaves what it finds in the block
} RowWatch;

typedef struct {
    const RowWatch *const *items;
    size_t count;
} RowWatches;

typedef struct {
    const Context *context;
    Strings paths;
    Source *source; // at the first row of the first file
    const TableFile *first_file;
    RowWatches watches;
    const BlockStage *stage; // or NULL
    Recording *recording;    // or NULL. It is played, and a rehearsal adds the rest to it.
    bool is_rehearsal;       // which leaves the notes to a later run

    // Moves the source to the first row of the next file. It sets `file` even if it fails.
    // Other threads may still be working on blocks of the earlier files.
    bool (*open_next)(void *owner, const TableFile **file, Error *error);
    void *owner;
} RunInput;

// Adds the rows that were not dropped to `rows_kept`, as each block is merged.
bool run_blocks(const RunInput *input, const BlockJob *job, size_t *rows_kept, Error *error);
