// What is done alike with both tables: reading keys and groups, and passing cells on.
#pragma once

#include "csv/numbers.h"
#include "csv/write.h"
#include "sniff/nulls.h"
#include "table/table.h"

#define MICROSECONDS_A_DAY 86400e6

// A row is matched among those of its group. A key that is a label, as an identifier is, becomes a
// part of the group, and all rows then have the position 0.
typedef struct {
    Table table;
    size_t key, by; // columns; `by` may be NOT_FOUND
    bool key_is_label;
    bool key_is_code, by_is_code; // in either table, and so 038 is not 38
} Side;

// `by` may be empty.
bool side_find_columns(Side *side, Text key, Text by, Error *error);

static inline bool side_has_groups(const Side *side)
{
    return side->by != NOT_FOUND || side->key_is_label;
}

static inline const Column *side_key(const Side *side)
{
    return &side->table.columns[side->key];
}

// Where a key lies on the scale on which keys are matched. Dates lie at whole microseconds, which
// are exact, as fractions of a day are not: half past is then just midway between the hours.
static inline double side_position(const Side *side, double key)
{
    return side_key(side)->type == COLUMN_DATE ? rint(key * MICROSECONDS_A_DAY) : key;
}

// Into `keys->values`, which has room. It refuses a key that a double cannot hold, and a group that
// may or may not be missing.
void side_read_keys(const Side *side, Block *block, NumberColumn *keys);

// One thread's room for side_group. Zeroed, it is ready.
typedef struct {
    Buffer label, scratch;
} GroupRoom;

// Stands between the label of --by and a key that is a label.
#define GROUP_JOINT '\x1f'

// The row's group, in the one form that both tables share. Empty if a part of it is missing.
Text side_group(const Side *side, const Block *block, size_t row, GroupRoom *room);
void group_room_free(GroupRoom *room);

// As put_run, but what --na has marked is left empty, for the next tool knows nothing of that.
char *put_run_unmarked(char *out, const Block *block, size_t row, ColumnRun run);
bool has_declared_marks(const Block *block, size_t width);
