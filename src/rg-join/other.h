// The table whose columns are appended, held in memory and sorted by group and key.
#pragma once

#include "side.h"

typedef struct {
    double key;
    size_t group;
    size_t arrival; // its place among the rows as they were read
    size_t line;
} OtherRow;

// Constant once it is loaded, and shared by all threads.
typedef struct {
    Side side;
    bool interpolates;
    size_t memory;

    size_t *columns, column_count;  // those that are appended
    size_t *numeric, numeric_count; // if it interpolates, those of them that hold numbers

    OtherRow *rows;
    size_t count;
    double *positions;    // of the same rows' keys
    Extent extent;        // of the keys
    bool has_fractions;   // among them
    Names groups;         // without --by there is one, with an empty label
    size_t *group_starts; // and the end of the last
    double *spacings;     // of each group's keys, once they are asked for; else NULL

    // By arrival. Each cell is as it will be written, with a comma after it.
    Buffer text;
    size_t *cell_starts, cell_count; // `column_count` a row, and the end of the last
    double *numbers;                 // `numeric_count` a row
    size_t number_count, longest_row;

    NullWatch *nulls; // of the key, and then of each numeric column
    size_t keyless;   // rows left out for want of a key or a group
} Other;

// Set the first three fields, and find the side's columns. Free it even if these fail.
// The first refuses a name that both tables have.
bool other_choose_columns(Other *other, const Table *joined_to, Error *error);
bool other_load(Other *other, Error *error);
void other_free(Other *other);

// Once it is loaded: the median distance between keys, or infinity in a group with too few to tell.
void other_find_spacings(Other *other);

// A label of its own that is that one spelt otherwise, as NO 15/9-19 is 15_9-19; or NOT_FOUND.
size_t other_group_like(const Other *other, Text label);

// Some of a row's appended cells, from `first` up to `end`.
static inline Text other_cells(const Other *other, size_t row, size_t first, size_t end)
{
    const size_t *starts = other->cell_starts + other->rows[row].arrival * other->column_count;
    return text_between(other->text.bytes + starts[first], other->text.bytes + starts[end]);
}

static inline const double *other_numbers(const Other *other, size_t row)
{
    return other->numbers + other->rows[row].arrival * other->numeric_count;
}
