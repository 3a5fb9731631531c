// The one parallel loop. Items are taken in order, worked on at once, and merged in order, so
// scheduling cannot change a result. Each thread holds one item at a time, which bounds memory.
#pragma once

#include "base/error.h"

typedef struct {
    void *context;
    void *states; // one for each thread
    size_t state_size, threads;
    bool (*take)(void *context, void *state); // false when no item is left
    void (*work)(void *context, void *state);
    bool (*merge)(void *context, void *state, Error *error); // false ends the loop
} Loop;

bool parallel_run(const Loop *loop, Error *error);

// For tasks that share no results, and so need no order.
void parallel_each(size_t tasks, size_t threads, void (*work)(void *context, size_t task),
                   void *context);

// The threads that loops should use: by default, the processors this process may run on, and has
// the quota for.
size_t parallel_threads(void);
void parallel_set_threads(size_t threads);
