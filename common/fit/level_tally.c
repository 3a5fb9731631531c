#include "fit/level_tally.h"

#include "base/memory.h"

static bool count(LevelTally *tally, size_t thinning, Error *error)
{
    Query query = {.is_tally = true, .thinning = thinning, .level_weight = tally->level_weight};
    return pass_once(tally->problem, &query, &tally->pass, error);
}

bool level_tally_count(LevelTally *tally, const Problem *problem, size_t thinning, Error *error)
{
    level_tally_free(tally);
    tally->problem = problem;
    if (problem->data.level_weight)
        tally->level_weight = COPY_OF(problem->data.level_weight, problem->layout->columns);
    return count(tally, thinning, error);
}

void level_tally_copy(LevelTally *copy, const LevelTally *tally)
{
    *copy = (LevelTally){tally->problem};
    pass_clear(&copy->pass, tally->pass.equations, tally->pass.width, 0);
    pass_add(&copy->pass, &tally->pass);
}

void level_tally_free(LevelTally *tally)
{
    pass_free(&tally->pass);
    free(tally->level_weight);
    *tally = (LevelTally){0};
}

// Returns whether there were any.
static bool leave_out_levels(LevelTally *tally, LevelTest *test)
{
    const RowLayout *layout = tally->problem->layout;
    bool any = false;
    for (size_t category = 0; category < layout->categories; category++) {
        const Factor *factor = &layout->factors[category];
        for (size_t level = 0; level < factor->levels; level++) {
            size_t column = factor->column[level];
            if (level_tally_frequency(tally, column) == 0 || !test(tally, column))
                continue;
            if (!tally->level_weight)
                tally->level_weight = level_weights_of_one(layout);
            tally->level_weight[column] = 0;
            any = true;
        }
    }
    return any;
}

bool level_tally_leave_out(LevelTally *tally, LevelTest *test, Error *error)
{
    while (leave_out_levels(tally, test))
        if (!count(tally, 1, error))
            return false;
    return true;
}

size_t level_tally_variety(const LevelTally *tally, size_t column)
{
    size_t variety = 0;
    for (size_t outcome = 0; outcome < level_tally_outcome_count(tally); outcome++)
        if (level_tally_outcome(tally, outcome, column) > 0)
            variety++;
    return variety;
}

bool level_tally_has_every_outcome(const LevelTally *tally)
{
    const RowLayout *layout = tally->problem->layout;
    for (const Factor *factor = layout->factors; factor < layout->factors + layout->categories;
         factor++)
        for (size_t level = 0; level < factor->levels; level++)
            if (level_tally_variety(tally, factor->column[level]) <
                level_tally_outcome_count(tally))
                return false;
    return true;
}
