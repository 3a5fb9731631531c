// Each average's sums over the rows: of its value, and of that value's gradient in the
// coefficients, from which the delta method finds its error.
#pragma once

#include "plan.h"

// What the sums are of. With more than two classes, each class's probability is an outcome.
typedef struct {
    const Model *model;
    const Plan *plan;
    size_t outcomes;
    size_t gradient_size; // for one outcome: as the fit's estimates; or 0, where none is needed
} Question;

Question question_of(const Model *model, const Plan *plan);

// Zeroed, it is empty.
typedef struct {
    DoubleDouble *numbers; // for each average and outcome: the value, and then the gradient
    double weight;
    size_t rows, unpredicted;
} Totals;

static inline DoubleDouble *totals_at(const Totals *totals, const Question *question,
                                      size_t average, size_t outcome)
{
    return totals->numbers +
           (average * question->outcomes + outcome) * (1 + question->gradient_size);
}

// One thread's. Zeroed, it is ready.
typedef struct {
    InputBlock input;
    Totals totals;      // of its block
    LabelCache *caches; // for each change to a category, in the plan's order
    size_t cache_count;
    Buffer memory, own_rows, changed_rows, scratch;
} Summer;

void summer_add_block(Summer *summer, const Question *question, const Block *block); // in parallel
void summer_free(Summer *summer);

void totals_add(Totals *all, const Totals *more, const Question *question); // in order
