// Windows count rows, so they mean something only where the rows are evenly spaced in depth. This
// finds each group's usual step, the breaks in it, and the groups that are spaced otherwise.
//
// A step is judged once its group's usual step is known, which takes some later rows. So rows are
// added in one call, and their verdicts come in another. Rows are counted from the table's first.
#pragma once

#include "base/context.h"
#include "base/names.h"
#include "csv/block.h"

typedef struct DepthLog DepthLog;

typedef struct {
    size_t row, log;
    double step;
} PendingStep;

// Set the first part, and zero the rest.
typedef struct {
    const Context *context;
    const Names *groups;
    bool minds_direction;
    DepthStep expected; // if it is not known but has a `whose`, the first group's is taken
    const char *whose;  // such as "the model"

    DepthLog *logs;
    size_t *log_of_group;
    size_t log_count, group_count, rows;
    PendingStep *pending; // those from `judged` on await their verdicts
    size_t pending_count, pending_capacity, judged;
    DepthStep other; // the first that differs, though too little to be refused
    size_t refused_row;
    Error refusal; // of that row, once its status is set
} StepWatch;

// In order, for each run of rows that are of one group. `depths` is NULL if the file has none.
void step_watch_add(StepWatch *watch, const TableFile *file, size_t group, const double *depths,
                    size_t count);

typedef enum { INPUT_FLOWS, INPUT_PAUSES, INPUT_ENDS } InputState;

// Gives the next row that follows a break, and returns true; or else gives the first row that
// cannot be judged yet.
bool step_watch_next_break(StepWatch *watch, InputState input, size_t *row);

bool step_watch_finish(const StepWatch *watch, Error *error);
void step_watch_note(const StepWatch *watch);
void step_watch_free(StepWatch *watch);
