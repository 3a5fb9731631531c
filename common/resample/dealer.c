#include "resample/dealer.h"

#include "base/memory.h"
#include "base/random.h"

// Unshuffled, the items go round the folds.
static uint32_t fold_in_turn(const Dealer *dealer, size_t item)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there are always two folds or more
    return (uint32_t)((dealer->rotation + item) % dealer->settings.count);
}

// Fisher and Yates's shuffle, filling the deck as it goes.
static void shuffle_deck(Dealer *dealer)
{
    size_t start = dealer->next, size = smaller(DECK, dealer->total - start);
    Random random = {scramble(dealer->settings.seed) + scramble(start) +
                     scramble(dealer->stream << 56)};
    uint32_t fold = fold_in_turn(dealer, start);
    for (size_t i = 0; i < size; i++) {
        size_t other = random_below(&random, i + 1);
        dealer->deck[i] = dealer->deck[other];
        dealer->deck[other] = fold;
        fold = fold + 1 == dealer->settings.count ? 0 : fold + 1;
    }
}

// The first folds take the remainder, as scikit-learn's KFold has it.
static size_t stretch_start(const Dealer *dealer, size_t fold)
{
    size_t folds = dealer->settings.count;
    return fold * (dealer->total / folds) + smaller(fold, dealer->total % folds);
}

static uint32_t stretch_of(const Dealer *dealer, size_t item)
{
    size_t size = dealer->total / dealer->settings.count,
           longer = dealer->total % dealer->settings.count;
    size_t in_longer = stretch_start(dealer, longer);
    if (item < in_longer)
        return (uint32_t)(item / (size + 1));
    return (uint32_t)(longer + (item - in_longer) / size);
}

uint32_t dealer_next(Dealer *dealer)
{
    if (dealer->settings.contiguous)
        return stretch_of(dealer, dealer->next++);
    if (dealer->next % DECK == 0)
        shuffle_deck(dealer);
    return dealer->deck[dealer->next++ % DECK];
}

void dealer_deal_many(Dealer *dealer, size_t items,
                      void (*take)(void *context, uint32_t fold, size_t items), void *context)
{
    size_t end = dealer->next + items, folds = dealer->settings.count;
    while (dealer->next < end) {
        size_t left = end - dealer->next;
        if (dealer->settings.contiguous) {
            uint32_t fold = stretch_of(dealer, dealer->next);
            size_t run = smaller(left, stretch_start(dealer, fold + 1) - dealer->next);
            take(context, fold, run);
            dealer->next += run;
        } else if (dealer->next % DECK == 0 && left >= DECK) {
            // Whole decks hold the same folds, however they are shuffled.
            size_t run = left / DECK * DECK;
            for (size_t i = 0; i < smaller(folds, run); i++)
                take(context, fold_in_turn(dealer, dealer->next + i),
                     (run - i + folds - 1) / folds);
            dealer->next += run;
        } else {
            take(context, dealer_next(dealer), 1);
        }
    }
}
