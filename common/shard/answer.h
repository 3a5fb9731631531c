// A shard's side of a round: see leader.h.
#pragma once

#include "train/training.h"

typedef struct {
    const FitSettings *settings;
    const Context *context;
    Strings paths;    // of the shard's design
    const char *name; // of the shard, or NULL
} ShardJob;

// Writes the partial that answers the model in the file `at`; or, if that is NULL, a survey.
bool shard_answer(Buffer *out, const ShardJob *job, const char *at, Error *error);
