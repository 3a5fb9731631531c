// Functions of a row's neighbours. They see the rows in file order, before any filter, and stop
// where the group changes.
//
// They are a stage of the table's run (csv/stage.h). Threads read what the windows are of; in its
// turn, each block's values join a short history; and once the rows that a block looks ahead to
// have come, its windows are worked out from the history, and it goes on to the tool's own work.
#pragma once

#include "header/recipe.h"
#include "term/program.h"

enum { LONGEST_WINDOW = 10000 }; // rows

// How many rows a value needs on each side.
typedef struct {
    size_t before, after;
} Reach;

#define WHOLE_GROUP ((size_t)1 << 48)

// Neighbouring rows of one group. There may be more of it on either side, out of reach.
typedef struct {
    const double *values;
    size_t count;
    size_t position; // of the first, in its group
} Stretch;

struct Window {
    Reach (*reach)(double length);

    // A row's result must not depend on how much of the group is at hand beyond its reach.
    void (*slide)(Stretch stretch, double length, double *out, Buffer *scratch);
};

extern const Window lag_window, smooth_window, trail_window, rescale_window;

// Takes on a step that has just been added to the program.
bool window_stage_add(Program *program, size_t step, Error *error);
void window_stage_free(WindowStage *stage); // which may be NULL

// Once all terms are added, either holds the groups to one depth step: that of the table's first
// rows, which it records; or that which was recorded.
void windows_record_step(Program *program, Recipe *recipe);
void windows_expect_step(Program *program, const Recipe *recipe);

void windows_note(const Program *program); // after the run
