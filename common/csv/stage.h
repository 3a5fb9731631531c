// A stage comes before a job, for values that depend on rows in other blocks. It holds each block
// back until the rows that it needs have come, and leaves what it has worked out in the block.
#pragma once

#include <pthread.h>

#include "csv/block.h"

// States start zeroed, and a thread keeps its own throughout.
typedef struct {
    void *context;
    size_t state_size;
    void (*scan)(void *context, void *state, Block *block);   // in parallel
    void (*gather)(void *context, void *state, Block *block); // in input order; may refuse a row

    // In input order, after each block. Returns how many of the first blocks may go on: at the end,
    // all of them.
    size_t (*release)(void *context, Block *const *waiting, size_t count, bool at_end);
    bool (*finish)(void *context, Error *error); // once the job has had every block
    void (*free_state)(void *state);
} BlockStage;

// The blocks between a stage and its job. One thread takes while another merges, so it has a lock.
//
//     blocks   [ ready ... | waiting ... ]
typedef struct {
    const BlockStage *stage;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Block **blocks, **spare;
    size_t count, capacity, ready, spare_count, spare_capacity;
    size_t coming;   // turns that have been announced, and not yet merged
    bool has_ended;  // no later block is wanted
    bool has_failed; // so turns that are coming will never be merged
} StageQueue;

void stage_queue_init(StageQueue *queue, const BlockStage *stage);
void stage_queue_free(StageQueue *queue);

// For the thread that takes.

// The next block for the job; or NULL. If `patient`, that is only once no turn is coming.
Block *stage_queue_take_ready(StageQueue *queue, bool patient);
bool stage_queue_holds_blocks(StageQueue *queue);
Block *stage_queue_spare_block(StageQueue *queue);
void stage_queue_announce(StageQueue *queue);

// For the thread that merges.

// An announced turn, which hands over a block that has been scanned; or NULL, for the input's end.
void stage_queue_gather(StageQueue *queue, void *state, Block *block);
void stage_queue_return(StageQueue *queue, Block *block);
void stage_queue_fail(StageQueue *queue);
