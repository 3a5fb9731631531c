#include "absorb/system.h"

#include "absorb/choose.h"
#include "base/memory.h"

static void give_place(LevelSystem *system, size_t column)
{
    system->place[column] = (uint32_t)system->count;
    system->column[system->count++] = (uint32_t)column;
}

static const Factor *largest_unplaced(const LevelSystem *system, const RowLayout *layout)
{
    const Factor *largest = NULL;
    for (size_t category = 0; category < layout->categories; category++) {
        const Factor *factor = &layout->factors[category];
        if (!factor->absorbed || system->place[factor->column[0]] != UNPLACED)
            continue;
        if (!largest || factor->levels > largest->levels)
            largest = factor;
    }
    return largest;
}

static void give_places(LevelSystem *system, const RowLayout *layout, size_t columns)
{
    system->categories = absorbed_category_count(layout);
    system->category_start = NEW(size_t, system->categories + 1);
    system->place = NEW(uint32_t, columns);
    system->column = NEW(uint32_t, columns);
    for (size_t j = 0; j < columns; j++)
        system->place[j] = UNPLACED;
    for (size_t k = 0; k < system->categories; k++) {
        const Factor *factor = largest_unplaced(system, layout);
        for (size_t level = 0; level < factor->levels; level++)
            give_place(system, factor->column[level]);
        system->category_start[k + 1] = system->count;
    }
    system->first = system->categories ? system->category_start[1] : 0;
    system->absorbed = system->count;

    for (size_t f = 0; f < layout->factor_count; f++)
        for (size_t level = 0; !layout->factors[f].absorbed && level < layout->factors[f].levels;
             level++)
            give_place(system, layout->factors[f].column[level]);
    for (size_t j = layout->columns; j < columns; j++)
        give_place(system, j);
    system->dense_places = NEW(uint32_t, layout->dense);
    for (size_t j = 0; j < layout->dense; j++) {
        system->dense_places[j] = (uint32_t)(system->count - system->first);
        give_place(system, j);
    }
}

static void find_diagonal(LevelSystem *system, const RowLayout *layout, const double *ridge)
{
    system->diagonal = NEW(DoubleDouble, system->count);
    for (size_t place = 0; place < system->count; place++) {
        size_t j = system->column[place];
        DoubleDouble square = j < layout->dense ? *triangle_at(system->dense_sums, j, j)
                                                : level_sums_product(system->level_sums, j, j);
        if (ridge && j < layout->columns)
            dd_accumulate(&square, dd(ridge[j]));
        system->diagonal[place] = square;
    }
}

void level_system_make(LevelSystem *system, const RowLayout *layout, const Triangle *dense_sums,
                       const LevelSums *level_sums, const double *ridge)
{
    SparseRows crossings = system->crossings; // fresh memory is dear, so this is used again
    system->crossings = (SparseRows){0};
    level_system_free(system);
    *system = (LevelSystem){.dense_sums = dense_sums, .level_sums = level_sums};
    give_places(system, layout, level_sums->columns);
    find_diagonal(system, layout, ridge);

    level_sums_list_crossings(level_sums, system->place, &crossings);
    for (size_t k = 0; k < crossings.start[crossings.count]; k++)
        crossings.column[k] -= (uint32_t)system->first;
    system->crossings = crossings;
}

void level_system_free(LevelSystem *system)
{
    free(system->category_start);
    free(system->place);
    free(system->column);
    free(system->diagonal);
    free(system->dense_places);
    sparse_rows_free(&system->crossings);
    *system = (LevelSystem){0};
}

SparseRow level_system_dense_row(const LevelSystem *system, size_t place)
{
    size_t column = system->column[place], dense = system->level_sums->dense;
    if (column < dense)
        return (SparseRow){system->dense_places, triangle_at(system->dense_sums, column, 0),
                           column};
    return (SparseRow){system->dense_places, level_sums_row(system->level_sums, column), dense};
}
