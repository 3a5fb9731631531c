// The sums of each group's rows, made in the one pass of a linear fit. They give the fit without
// each group, and its squared errors on that group, in constant memory.
//
// Sums cannot tell which of a group's rows have no prediction. So some rows are kept as well: all
// those of a small table, and after that those with a level that no other fold has had so far.
#pragma once

#include "resample/partition.h"
#include "train/design_rows.h"

// More groups than this are dealt into so many folds, by their labels.
enum { MOST_GROUP_FOLDS = 20 };

static inline uint32_t fold_of_label(const Names *groups, size_t code)
{
    return (uint32_t)(groups->entries[code].hash % MOST_GROUP_FOLDS);
}

// Past so many columns, twenty more solutions would take much longer than the fit.
enum { MOST_COLUMNS_BY_GROUP = 500 };

typedef struct {
    uint32_t of_group, of_label; // its fold while the groups are few, and once they are many
} KeptFold;

typedef struct {
    size_t column;                   // the group's, in the design
    Sums each[MOST_GROUP_FOLDS + 1]; // the last is of the rows that have no group
    Names groups;                    // until they are many
    bool are_many;
    bool is_abandoned; // the design has grown too wide, so the rows go straight to the total

    Spool kept;
    KeptFold *kept_folds; // for each of its chunks
    bool lacks_rows;
    uint8_t *seen_in; // for each column: 0; or its level's one fold by label, plus 1; or UINT8_MAX
    size_t seen_count;
} GroupSums;

GroupSums *group_sums_new(const Design *design);
void group_sums_free(GroupSums *sums); // which may be NULL

// One thread's. Zeroed, it is ready.
typedef struct {
    LabelCache cache;
    Names groups;
    size_t listed[MOST_GROUP_FOLDS]; // the group of each part of the block
    bool are_many;                   // then its parts are folds by label
    Partition partition;
    Buffer lists, scratch, packed;
} GroupBlock;

// In place of sums_begin and sums_finish. The total is complete only after group_sums_total.
void group_sums_begin(GroupBlock *own, const GroupSums *sums, const Design *design,
                      const Rows *rows, const Block *block);
bool group_sums_finish(GroupSums *sums, GroupBlock *own, const RowLayout *layout, Sums *total,
                       Error *error);
void group_sums_total(const GroupSums *sums, Sums *total);
void group_block_free(GroupBlock *own);
