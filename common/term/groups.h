// Which group each row is of, as rows go by.
#pragma once

#include "term/frame.h"

// A block's runs of rows that are of one group. One thread's; zeroed, it is ready.
typedef struct {
    uint32_t *rows; // at which each run but the first starts
    size_t count, capacity;
    Buffer labels, scratch; // the first has each run's, in canonical form
    size_t *label_ends;     // one more than `count`
} GroupStarts;

// In parallel. A label that is written differently may yet be the same one, as 1.0 is 1.
void group_starts_find(GroupStarts *starts, const Frame *frame, const Block *block, Operand group);
void group_starts_free(GroupStarts *starts);

// The groups so far, numbered in the order of their first rows. Zeroed, it is ready.
typedef struct {
    Names labels;
    size_t current;
} Groups;

// In order, for each run of each block: moves on to the run's group, and returns whether that is
// another than the last. Unless `needs_together` is NULL, it names what cannot follow a group that
// comes back, and such a group is refused.
bool groups_enter(Groups *groups, const GroupStarts *starts, size_t run, Block *block,
                  const char *needs_together);
