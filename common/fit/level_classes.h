// The weight of each of two classes in each level of the categories.
#pragma once

#include "fit/problem.h"

// Zeroed, it is empty. Both are by column.
typedef struct {
    double *positives, *negatives;
} LevelClasses;

// Replaces what the tally held. Free it even if this fails.
bool level_classes_count(LevelClasses *tally, const Problem *problem, Error *error);
void level_classes_free(LevelClasses *tally);

static inline bool level_has_rows(const LevelClasses *tally, size_t column)
{
    return tally->positives[column] > 0 || tally->negatives[column] > 0;
}

static inline bool level_is_pure(const LevelClasses *tally, size_t column)
{
    return (tally->positives[column] > 0) != (tally->negatives[column] > 0);
}
