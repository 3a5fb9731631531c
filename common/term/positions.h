// Where each row stood among its neighbours when the windows ran, as one number. A design carries
// these, so that a fold's windows stop at the same places, and so that a lost row is noticed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool starts_group, follows_break;
    bool awaits_next; // a window looks ahead, and the next row is of the same group
} Position;

// Zeroed, it is ready for the first row. Rows come in order. Free `rows`.
typedef struct {
    size_t *rows; // of each group, so far
    size_t group_count;
    bool awaits_next;
} PositionCounter;

double position_write(PositionCounter *counter, size_t group, Position position);

// False if the row does not follow on from those before it.
bool position_read(PositionCounter *counter, size_t group, double number, bool looks_ahead,
                   Position *position);
