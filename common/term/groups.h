// Where the value of a group changes, as rows go by.
#pragma once

#include "term/frame.h"

// One thread's. Zeroed, it is ready, and has no starts.
typedef struct {
    uint32_t *rows; // in the block, but for row 0
    size_t count, capacity;
    Buffer first_label, last_label; // in canonical form
    Buffer scratch;
} GroupStarts;

// In parallel. A label that is written differently may yet be the same one, as 1.0 is 1.
void group_starts_find(GroupStarts *starts, const Frame *frame, const Block *block, Operand group);
void group_starts_free(GroupStarts *starts);

// In order: whether the block starts in another group than that of `last_label`, which then
// becomes the block's own last.
bool group_starts_follow(const GroupStarts *starts, Buffer *last_label);
