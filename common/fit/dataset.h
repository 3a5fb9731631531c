// Stored rows, as one fit sees them, and the passes over them.
#pragma once

#include "base/spool.h"
#include "fit/folds.h"
#include "fit/sums.h"

typedef struct {
    const Shape *shape;
    const Spool *spool; // each chunk is a Rows
    const Folds *folds; // unless NULL, the rows of fold `held_out` are never shown
    size_t held_out;
    const double *class_weight; // by code, or NULL
} Dataset;

// The first member of a thread's state.
typedef struct {
    Rows rows;
    size_t chunk;
    Buffer loaded, selected, weights, listed;
    Buffer scratch; // for the visitor
    Error error;
    bool failed;
} Visit;

typedef struct {
    void *context;
    size_t state_size;
    void (*work)(void *context, void *state);                // in parallel
    bool (*merge)(void *context, void *state, Error *error); // in order
    void (*release)(void *state);                            // may be NULL
    bool sees_empty;                                         // chunks without rows too
    void *states;                                            // kept from pass to pass
    size_t threads;
} Visitor;

// Shows the visitor every `thinning`th chunk.
bool dataset_visit(const Dataset *dataset, size_t thinning, Visitor *visitor, Error *error);
void visitor_free(Visitor *visitor);

bool dataset_sums(const Dataset *dataset, Sums *sums, Error *error);
