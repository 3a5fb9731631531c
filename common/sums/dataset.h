// Stored rows, as one fit sees them, and the passes over them.
#pragma once

#include "base/spool.h"
#include "sums/sums.h"

// The first member of a thread's state: the chunk that it is working on.
typedef struct {
    Rows rows;
    size_t chunk;
    size_t worked; // how many chunks of its present run the visitor has worked on before this one
    Buffer loaded, unpacked, reweighted;
    Buffer filter_memory[3]; // for the dataset's filter
    Buffer level_memory[2];  // for its levels' weights
    Buffer transformed;      // for its transform
    Buffer scratch;          // for the visitor
    Error error;
    bool failed;
} Visit;

// Replaces a visit's rows by those that are to be seen. Runs in parallel.
typedef struct {
    void (*apply)(const void *context, Visit *visit);
    const void *context;
} RowFilter;

typedef struct {
    const RowLayout *layout;
    const Spool *spool; // of chunks for rows_unpack; NULL where the rows are elsewhere
    RowFilter filter;   // zeroed, all are seen

    // Each multiplies the rows' own weights, unless it is NULL. A row is given the weight of each
    // of its levels, and is not seen if one of those is 0.
    const double *class_weight; // by code
    const double *level_weight; // by column

    RowFilter transform; // applied last, so it may give the rows another layout
} Dataset;

// A thread keeps its state, zeroed at first, from chunk to chunk and from pass to pass.
typedef struct {
    void *context;
    size_t state_size;
    void (*work)(void *context, void *state); // in parallel: only reads the context; may be NULL
    bool (*merge)(void *context, void *state, Error *error); // one at a time, in order
    void (*release)(void *state);                            // may be NULL
    bool sees_empty;                                         // chunks without rows too
    size_t run_length; // if above 1, a thread works on so many chunks before it merges
    void *states;
    size_t threads;
} Visitor;

// Shows the visitor every `thinning`th chunk.
bool dataset_visit(const Dataset *dataset, size_t thinning, Visitor *visitor, Error *error);

void visitor_free(Visitor *visitor);

// Gives the visit the rows of its chunk, as a visitor would see them.
bool dataset_load_chunk(const Dataset *dataset, Visit *visit);
void visit_free(Visit *visit);

// Rows in one piece, with a spool that has just them. It must not be moved; free its memory.
typedef struct {
    Rows rows;
    Spool spool;
    SpoolChunk stored;
    Buffer memory;
} OneChunk;

void one_chunk_make(OneChunk *chunk, const RowLayout *layout,
                    size_t rows); // for the caller to fill

// All those of a dataset, but without its class weights.
bool one_chunk_gather(OneChunk *chunk, const Dataset *dataset, Error *error);

// The caller frees them.
double *level_weights_of_one(const RowLayout *layout);

// Applies the class weights, as a visit does. The rows then point into `memory`.
void dataset_weigh_classes(const Dataset *dataset, Rows *rows, Buffer *memory);

// How many rows are worth keeping to be summed together; 0 if each chunk does as well alone.
size_t rows_worth_summing_together(const RowLayout *layout);

// Adds to the sums.
bool dataset_sums(const Dataset *dataset, Sums *sums, Error *error);
