// Scores in order, exactly, however many: sorted in memory, or in runs that are merged from a file.
#pragma once

#include <stdint.h>

#include "base/spool.h"

typedef struct {
    uint64_t key; // ascends as the score descends
    uint32_t group, label;
} Ranked;

typedef struct {
    double rows, weight;
} RankedSize;

// A record is a Ranked, followed by a RankedSize only if the ranking is weighted.
typedef struct {
    bool weighted, sorted;
    size_t record_size;
    char *held, *spare;            // the records in memory, and room to sort them
    size_t count, capacity, limit; // in records
    Spool runs;                    // sorted runs of `limit` records, each cut into chunks
    size_t *run_ends;              // in chunks
    size_t run_count;
} Ranking;

void ranking_init(Ranking *ranking, bool weighted, size_t memory);

// Unless the ranking is weighted, the size is taken for one row of weight 1.
bool ranking_add(Ranking *ranking, double score, uint32_t group, uint32_t label, RankedSize size,
                 Error *error);
void ranking_free(Ranking *ranking);

// The rows of a group that share one score.
typedef struct {
    size_t group;
    double score;
    double positives, negatives; // their weights
    double rows;
} Tie;

typedef void TieVisitor(void *context, const Tie *tie);

// Group by group, from the highest score down. It may be done again, but nothing may be added.
bool ranking_sweep(Ranking *ranking, uint32_t positive, TieVisitor *visit, void *context,
                   Error *error);
