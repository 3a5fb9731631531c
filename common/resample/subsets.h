// Takes stored rows apart by a code, and hands each subset over as a dataset of its own.
#pragma once

#include "sums/dataset.h"

typedef struct {
    const Dataset *dataset; // whose rows have a subset, or else a group
    const size_t *order;    // the codes, in the order wanted
    size_t count;
    size_t memory; // for copies of the rows

    // `work` is called in parallel, with the thread's own state, for some subsets that follow one
    // another. `merge` is then called, in order. Subsets without rows are passed over.
    void *context;
    size_t state_size;
    void (*work)(void *context, void *state, size_t code, const Dataset *subset);
    bool (*merge)(void *context, void *state, Error *error);
    void (*release)(void *state);
} SubsetJob;

bool subsets_visit(const SubsetJob *job, Error *error);
