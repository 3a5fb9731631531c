#include "csv/stage.h"

#include "base/memory.h"

void stage_queue_init(StageQueue *queue, const BlockStage *stage)
{
    *queue = (StageQueue){
        .stage = stage, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

static void free_blocks(Block **blocks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        block_free(blocks[i]);
        free(blocks[i]);
    }
    free(blocks);
}

void stage_queue_free(StageQueue *queue)
{
    free_blocks(queue->blocks, queue->count);
    free_blocks(queue->spare, queue->spare_count);
}

Block *stage_queue_take_ready(StageQueue *queue, bool patient)
{
    pthread_mutex_lock(&queue->lock);
    while (patient && !queue->ready && queue->coming && !queue->has_failed)
        pthread_cond_wait(&queue->changed, &queue->lock);
    Block *block = NULL;
    if (queue->ready) {
        block = queue->blocks[0];
        queue->ready--;
        queue->count--;
        memmove(queue->blocks, queue->blocks + 1, queue->count * sizeof(Block *));
    }
    pthread_mutex_unlock(&queue->lock);
    return block;
}

bool stage_queue_holds_blocks(StageQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    bool holds = queue->count > 0;
    pthread_mutex_unlock(&queue->lock);
    return holds;
}

Block *stage_queue_spare_block(StageQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    Block *block = queue->spare_count ? queue->spare[--queue->spare_count] : NEW(Block, 1);
    pthread_mutex_unlock(&queue->lock);
    block->fault.found = false;
    return block;
}

void stage_queue_announce(StageQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->coming++;
    pthread_mutex_unlock(&queue->lock);
}

void stage_queue_return(StageQueue *queue, Block *block)
{
    pthread_mutex_lock(&queue->lock);
    RESERVE(queue->spare, queue->spare_capacity, queue->spare_count + 1);
    queue->spare[queue->spare_count++] = block;
    pthread_mutex_unlock(&queue->lock);
}

// Adds any block to those that wait, and returns a copy of their list.
static Block **join_waiting(StageQueue *queue, Block *block, size_t *count)
{
    pthread_mutex_lock(&queue->lock);
    RESERVE(queue->blocks, queue->capacity, queue->count + 1);
    if (block)
        queue->blocks[queue->count++] = block;
    *count = queue->count - queue->ready;
    Block **waiting = COPY_OF(queue->blocks + queue->ready, *count);
    pthread_mutex_unlock(&queue->lock);
    return waiting;
}

// Returns how many more blocks are ready. The lock is not held while the stage works.
static size_t pass_through_stage(StageQueue *queue, void *state, Block *block)
{
    const BlockStage *stage = queue->stage;
    if (block && block->rows)
        stage->gather(stage->context, state, block);
    // A fault ends the run, but only after those in the rows above it have had their turn.
    queue->has_ended = !block || block->fault.found;
    size_t count;
    Block **waiting = join_waiting(queue, block, &count);
    size_t released = stage->release(stage->context, waiting, count, queue->has_ended);
    free(waiting);
    return released;
}

void stage_queue_gather(StageQueue *queue, void *state, Block *block)
{
    size_t released = 0;
    if (!queue->has_ended)
        released = pass_through_stage(queue, state, block);
    else if (block)
        stage_queue_return(queue, block);
    pthread_mutex_lock(&queue->lock);
    queue->ready += released;
    queue->coming--;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_broadcast(&queue->changed);
}

void stage_queue_fail(StageQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->has_failed = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_broadcast(&queue->changed);
}
