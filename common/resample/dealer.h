// Deals a known number of items, one after another, into folds whose sizes differ by 1 at most.
#pragma once

#include "resample/folds.h"

enum { DECK = 1024 }; // items that are shuffled together

typedef struct {
    FoldSettings settings;
    size_t total;
    uint64_t stream; // dealers of different streams shuffle differently
    size_t rotation; // the first fold to get an extra item
    size_t next;
    uint32_t deck[DECK];
} Dealer;

uint32_t dealer_next(Dealer *dealer);

// The same for a number of items at once, in time that does not grow with it: `take` is told of
// each fold that gets some, perhaps more than once.
void dealer_deal_many(Dealer *dealer, size_t items,
                      void (*take)(void *context, uint32_t fold, size_t items), void *context);
