#include "fit/folds.h"

#include "base/memory.h"
#include "base/random.h"

enum { DECK = 1024 }; // items shuffled together

static void shuffle_deck(const Folds *folds, size_t start, size_t size, uint32_t *deck)
{
    Random random = {scramble(folds->seed) + scramble(start)};
    for (size_t i = 0, fold = start % folds->count; i < size; i++) {
        size_t other = random_below(&random, i + 1);
        deck[i] = other < i ? deck[other] : 0;
        deck[other] = (uint32_t)fold;
        fold = fold + 1 == folds->count ? 0 : fold + 1;
    }
}

// The first folds take the remainder, as scikit-learn's KFold has it.
static uint32_t contiguous_fold(size_t folds, size_t total, size_t item)
{
    size_t size = total / folds, in_larger = total % folds * (size + 1);
    return (uint32_t)(item < in_larger ? item / (size + 1)
                                       : total % folds + (item - in_larger) / size);
}

void folds_deal(const Folds *folds, size_t total, size_t first, size_t count, uint32_t *out)
{
    uint32_t deck[DECK] = {0};
    for (size_t item = first; item < first + count; item++) {
        size_t start = item / DECK * DECK;
        if (!folds->contiguous && (item == first || item == start))
            shuffle_deck(folds, start, smaller(DECK, total - start), deck);
        *out++ =
            folds->contiguous ? contiguous_fold(folds->count, total, item) : deck[item - start];
    }
}

void folds_of_rows(const Folds *folds, const Rows *rows, uint32_t *out)
{
    if (!folds->of_group)
        folds_deal(folds, folds->rows, rows->first, rows->count, out);
    for (size_t row = 0; folds->of_group && row < rows->count; row++)
        out[row] = folds->of_group[rows->group[row]];
}
