#include "train/waiting_rows.h"

#include "absorb/choose.h"
#include "base/memory.h"

enum { MANY_COLUMNS = 100 }; // of fewer, X'WX takes no time

// The lasso keeps few of many coefficients, and their Hessian costs far less than that of all.
// Least squares needs only one such matrix, and sums it as the rows are read.
static bool is_sparse(const Training *training)
{
    enum { MANY_COEFFICIENTS = 800 };
    enum { MOST_CELLS = 1 << 25 }; // 256 MiB, were every coefficient to be kept
    const Method *method = &training->method;
    size_t classes = training->design.classes.count;
    size_t coefficients = training->design.layout.columns * (classes > 2 ? classes : 1);
    return !layout_sums_target(&training->design.layout) && method->l1 > 0 && method->l2 == 0 &&
           method->chosen == CHOSEN_NONE && coefficients >= MANY_COEFFICIENTS &&
           training->rows * coefficients <= MOST_CELLS;
}

static bool is_wide(const Training *training)
{
    const RowLayout *layout = &training->design.layout;
    if (!is_penalised(&training->method) || training->is_shard || layout->absorbs ||
        training->group_sums)
        return false;
    return has_too_many_numbers(layout, larger(training->design.classes.count, 2) - 1) ||
           (layout->dense >= MANY_COLUMNS &&
            (2 * training->rows < 3 * layout->columns || is_sparse(training)));
}

bool rows_should_wait(const Training *training)
{
    return !training->group_sums &&
           (is_wide(training) || rows_worth_summing_together(&training->design.layout));
}

static bool sum_spool(Training *training, bool keeps_rows, Error *error)
{
    Dataset data = training_dataset(training);
    if (!dataset_sums(&data, &training->sums, error))
        return false;
    if (!keeps_rows) {
        size_t budget = training->spool.budget;
        spool_free(&training->spool);
        spool_init(&training->spool, budget);
    }
    return true;
}

bool waiting_rows_sum_if_enough(Training *training, bool keeps_rows, Error *error)
{
    size_t batch = rows_worth_summing_together(&training->design.layout);
    // What is left for the last batch may be too few rows to prove themselves, so these are many.
    bool are_enough =
        !batch || (!keeps_rows && training->rows - sums_rows(&training->sums) >= 4 * batch);
    if (is_wide(training) || !are_enough)
        return true;
    training->rows_wait = batch > 0;
    return sum_spool(training, keeps_rows, error);
}

bool waiting_rows_finish(Training *training, bool keeps_rows, Error *error)
{
    RowLayout *layout = &training->design.layout;
    // Levels or classes that came late may have made it wide after all.
    layout->is_wide = is_wide(training) && (keeps_rows || !sums_rows(&training->sums));
    if (layout->is_wide && sums_rows(&training->sums)) {
        sums_free(&training->sums);
        training->rows_wait = true;
    }
    return !training->rows_wait || sum_spool(training, keeps_rows || layout->is_wide, error);
}
