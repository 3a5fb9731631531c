// A table's rows, kept in a spool until they have been counted, with their groups and strata.
#pragma once

#include "base/spool.h"
#include "term/frame.h"

// A column that sorts the rows. Those that lack a value share the empty label.
typedef struct {
    const char *text; // as the user named it; NULL if not given
    Operand operand;
    Names labels;
} Classifier;

typedef struct {
    Program program;
    Classifier groups, strata;
    size_t *stratum_sizes; // in groups where there are groups, else in rows
    size_t stratum_count;  // 1 where the split is not stratified
    size_t *stratum_of_group;
    size_t group_count;
    Spool spool; // of chunks
} KeptRows;

// The rows of one block, which are laid out as:
//     count | a key for each row | where each row's text ends | the text
// The key is the row's group where there are groups, and else its stratum. A row that was dropped
// has no text.
typedef struct {
    uint32_t count;
    int32_t *keys;
    uint32_t *ends;
    char *text;
} Chunk;

Chunk chunk_at(void *bytes);

// `group` and `stratify` are terms, or NULL. Free the rows even if this fails.
bool kept_rows_read(KeptRows *rows, Table *table, const char *group, const char *stratify,
                    size_t memory, Error *error);
void kept_rows_free(KeptRows *rows);
