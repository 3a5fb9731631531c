#include "term/positions.h"

#include "base/memory.h"

// The number is the row's within its group, counted from 1, above these flags.
enum { FOLLOWS_BREAK = 1, AWAITS_NEXT = 2, ONE_ROW = 4 };

static size_t count_row(PositionCounter *counter, size_t group, bool starts_group)
{
    while (counter->group_count <= group)
        APPEND(counter->rows, counter->group_count, 0);
    if (starts_group)
        counter->rows[group] = 0;
    return ++counter->rows[group];
}

double position_write(PositionCounter *counter, size_t group, Position position)
{
    return (double)(count_row(counter, group, position.starts_group) * ONE_ROW +
                    (position.follows_break ? FOLLOWS_BREAK : 0) +
                    (position.awaits_next ? AWAITS_NEXT : 0));
}

bool position_read(PositionCounter *counter, size_t group, double number, bool looks_ahead,
                   Position *position)
{
    bool starts_group = number < 2 * ONE_ROW, was_awaited = counter->awaits_next;
    double rest = number - (double)(count_row(counter, group, starts_group) * ONE_ROW);
    if (!(rest >= 0 && rest < ONE_ROW))
        return false;
    int flags = (int)rest;
    counter->awaits_next = looks_ahead && flags & AWAITS_NEXT;
    *position = (Position){starts_group, flags & FOLLOWS_BREAK, counter->awaits_next};
    return !looks_ahead || was_awaited != starts_group;
}
