// What is done alike with both tables: reading keys and groups, and passing cells on.
#pragma once

#include "csv/numbers.h"
#include "csv/write.h"
#include "sniff/nulls.h"
#include "table/table.h"

typedef struct {
    Table table;
    size_t key, by; // columns; `by` may be NOT_FOUND
} Side;

// `by` may be empty.
bool side_find_columns(Side *side, Text key, Text by, Error *error);

// Into `keys->values`, which has room. It refuses a key that a double cannot hold.
void side_read_keys(const Side *side, Block *block, NumberColumn *keys);

// A group's label in the one form that both tables share. It may lie in `scratch`.
Text group_label(Text label, bool is_code, const Block *block, Buffer *scratch);

// As put_run, but what --na has marked is left empty, for the next tool knows nothing of that.
char *put_run_unmarked(char *out, const Block *block, size_t row, ColumnRun run);
bool has_declared_marks(const Block *block, size_t width);
