// X'WX, or a Hessian, laid out for elimination. Its columns are given places:
//
//     0               first                    absorbed                     count
//     | the largest   | the other absorbed     | other levels, and then     |
//     | category      | categories, by size    | the dense columns          |
//
// A level of a factor that the layout lacks has no place, and there may be no absorbed category.
// No two levels of a category meet, so the first block is diagonal.
#pragma once

#include "sums/level_sums.h"
#include "sums/triangle.h"

// Zeroed, it is empty. It borrows the sums.
typedef struct {
    const Triangle *dense_sums;
    const LevelSums *level_sums;
    bool is_in_doubles; // see level_sums_add_rows; for the caller to say
    size_t first, absorbed, count;
    size_t categories;      // that are absorbed
    size_t *category_start; // the first place of each, and then `absorbed`
    uint32_t *place;        // of each column
    uint32_t *column;       // at each place
    DoubleDouble *diagonal; // by place, with any ridge

    // By place. Their cells are numbered from `first`, since no cell's lies before it.
    SparseRows crossings;
    uint32_t *dense_places;
} LevelSystem;

// Replaces what the system held. The sums may have more columns than the layout; `ridge`, unless
// NULL, is added to the squares of the layout's.
void level_system_make(LevelSystem *system, const RowLayout *layout, const Triangle *dense_sums,
                       const LevelSums *level_sums, const double *ridge);
void level_system_free(LevelSystem *system);

// A place's products with the dense columns; for one of those, with the ones before it.
SparseRow level_system_dense_row(const LevelSystem *system, size_t place);

static inline bool is_absorbed_column(const LevelSystem *system, size_t column)
{
    return system->place[column] < system->absorbed;
}

static inline bool place_has_rows(const LevelSystem *system, size_t place)
{
    return system->diagonal[place].hi > 0;
}
