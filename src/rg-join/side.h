// What is done alike with both tables: reading keys and groups, and passing cells on.
#pragma once

#include "csv/numbers.h"
#include "csv/write.h"
#include "sniff/nulls.h"
#include "table/table.h"

#define MICROSECONDS_A_DAY 86400e6

typedef struct {
    Table table;
    size_t key, by; // columns; `by` may be NOT_FOUND
} Side;

// `by` may be empty.
bool side_find_columns(Side *side, Text key, Text by, Error *error);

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

// A group's label in the one form that both tables share. It may lie in `scratch`.
Text group_label(Text label, bool is_code, const Block *block, Buffer *scratch);

// As put_run, but what --na has marked is left empty, for the next tool knows nothing of that.
char *put_run_unmarked(char *out, const Block *block, size_t row, ColumnRun run);
bool has_declared_marks(const Block *block, size_t width);
