// Scores in order, exactly, however many: sorted in memory, or in runs that are merged from a file.
#pragma once

#include <stdint.h>

#include "base/spool.h"

typedef struct {
    uint64_t key; // ascends as the score descends
    uint32_t group, label;
} Ranked;

typedef struct {
    Ranked *held, *spare;
    size_t count, capacity, limit;
    Spool runs;
    size_t *run_ends; // in chunks
    size_t run_count;
} Ranking;

void ranking_init(Ranking *ranking, size_t memory);
bool ranking_add(Ranking *ranking, double score, uint32_t group, uint32_t label, Error *error);
void ranking_free(Ranking *ranking);

// The rows of a group that share one score.
typedef struct {
    size_t group;
    double score;
    double positives, negatives;
} Tie;

// Group by group, from the highest score down. Nothing may be added afterwards.
bool ranking_sweep(Ranking *ranking, uint32_t positive,
                   void (*visit)(void *context, const Tie *tie), void *context, Error *error);
