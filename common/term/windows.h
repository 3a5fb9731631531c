// Functions of a row's neighbours. They see the rows in file order, before any filter. Each runs
// along a series: the rows of one group, from one break in its depths to the next.
//
// They are a stage of the table's run (csv/stage.h). Threads read what the windows are of; in its
// turn, each block's values are fed to the windows; and once all its rows have their results, the
// block goes on to the tool's own work. Windows that only look back keep a state for each group, so
// that groups may take turns.
#pragma once

#include "header/recipe.h"
#include "term/program.h"

enum { LONGEST_WINDOW = 10000 }; // rows

// How many rows a value needs on each side.
typedef struct {
    size_t before, after;
} Reach;

#define WHOLE_GROUP ((size_t)1 << 48)

typedef struct {
    double total, count; // of the values that are present
} WindowSum;

// What a window remembers of a series. A position of 0 starts a new one.
typedef struct {
    size_t position; // how many rows it has been fed; the caller counts them
    WindowSum section, *ring;
    size_t capacity;
} WindowState;

// A row's result is known `reach.after` rows later. Until then, that row stands just before the
// later ones in both `values` and `out`.
struct Window {
    Reach (*reach)(double length);

    // Takes the next rows of a series. NULL if it needs the whole group at once.
    void (*feed)(WindowState *state, Reach reach, const double *values, size_t count, double *out);

    // At the series' end, gives the results that are lacking. The arrays start at the first of
    // them.
    void (*close)(WindowState *state, Reach reach, const double *values, double *out);
};

extern const Window lag_window, smooth_window, trail_window, rescale_window;

// Takes on a step that has just been added to the program.
bool window_stage_add(Program *program, size_t step, Error *error);
void window_stage_add_positions(Program *program, size_t step); // once it has a window
void window_stage_free(WindowStage *stage);                     // which may be NULL

// For rows that have counts: each would stand for several rows with different neighbours.
bool windows_refuse_counts(const Program *program, Error *error);

// For the tools that have --group, once all terms are added. Each holds the groups to one depth
// step: that of the table's first rows, which it records, or that which was recorded. Each also
// refuses several wells without a group; in other tools, the wells are the groups.
void windows_record_step(Program *program, Recipe *recipe);
void windows_expect_step(Program *program, const Recipe *recipe);

void windows_note(const Program *program); // after the run
