// Holds each group of a table to the depth step that its windows are meant for. A group is judged
// by its first rows, and only if they are evenly spaced.
#pragma once

#include "base/context.h"
#include "csv/block.h"

// Zeroed, it expects nothing.
typedef struct {
    DepthStep expected;
    const char *whose; // such as "the model"
    bool minds_direction;

    const TableFile *file;
    double depths[STEP_DEPTHS]; // the group's first
    size_t count;
    DepthStep other; // the first that differs, though too little to be refused
} StepWatch;

// In order, for each run of a block's rows that are of one group.
void step_watch_add(StepWatch *watch, Block *block, size_t first, size_t end);
void step_watch_start_group(StepWatch *watch);

void step_watch_note(const StepWatch *watch, const Context *context);
