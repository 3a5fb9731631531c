// One block, taken apart by group and column. This is the part of a survey that runs in parallel.
#pragma once

#include "csv/numbers.h"
#include "survey.h"

// What the block has of one series.
typedef struct {
    size_t missing, doubtful;
    bool has_leading_zeros;
    const double *values; // those present
    size_t count;
    Packing packing; // of the same, where they are enough for a chunk; else zeroed
    size_t packed_start;
    size_t words_start, words_size;
} Slice;

// One thread's. Zeroed, it is ready.
typedef struct {
    Names groups;           // those of this block
    Slice *slices;          // for each of those, one for each of the table's columns
    PairMoments *pairs;     // likewise a triangle
    bool too_large;         // the triangles alone are past the limit, and nothing else holds
    size_t doubtful_groups; // as in Survey
    Buffer packed, words;

    // The rows that are kept, group by group: those of group g end before rows[group_ends[g]].
    uint32_t *rows;
    size_t *group_ends;

    // Room that is kept from one block to the next.
    NumberColumn *numbers;
    const double **columns;
    uint32_t *group_of_row, *word_counts;
    double *read, *gathered;
    size_t row_capacity, value_capacity, slice_capacity, pair_capacity;
    Buffer scratch;
} Batch;

void batch_make(Batch *batch, const Survey *survey, Block *block);
void batch_free(Batch *batch);
