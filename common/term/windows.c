#include "term/windows.h"

#include "base/memory.h"
#include "sniff/depths.h"
#include "term/date_watch.h"
#include "term/groups.h"
#include "term/positions.h"
#include "term/step_watch.h"

#define ROWS_ARE_LOST                                                                              \
    "rows have been left out or moved, so a window over a term that learns cannot be worked "      \
    "out again\nChoose the rows before rg-design; or put the window inside, as in "                \
    "winsor(smooth(x,21)); or type the constants as the design's header spells them."

// Where a row stands: its group's number above these flags.
typedef uint32_t RowPlace;
enum { STARTS_GROUP = 1, FOLLOWS_BREAK = 2, PLACE_FLAGS = 2 };

// A step that is worked out here, or that such a step reads.
typedef struct {
    double *values;      // for the rows that are held; NULL for any other step
    size_t fed, done;    // rows that it has taken in, and rows whose values are final
    WindowState *states; // of a window: one for each group, or one for all if they come in turn
    size_t state_count;
} HeldStep;

struct WindowStage {
    Program *program;
    BlockStage stage;
    size_t window_count;
    const char *looks_ahead; // the title of a window that needs a group's rows together; or NULL
    bool counts_rows, minds_direction;

    bool has_groups;
    bool forbids_groups; // the table's wells stand in for a group that the user could have named
    Operand group;
    Groups groups;
    StepWatch step_watch;
    DateWatch date_watch;
    Operand positions; // if the program has them
    PositionCounter counter;

    // The rows of the blocks that wait, counted from the first of them.
    HeldStep *held; // for each step of the program
    RowPlace *places;
    size_t rows, capacity, rows_released;
    Buffer scratch;
};

typedef struct {
    Frame frame;
    GroupStarts starts;
    double *depths;
    size_t depth_capacity;
} Scanner;

static bool watches_depths(const WindowStage *stage, const Block *block)
{
    return stage->counts_rows && block->file->dialect.depth.exists && !stage->program->positions;
}

// Rows that bring their positions were judged when they were given them.
static bool is_trusted(const WindowStage *stage)
{
    return stage->program->positions ||
           context_trusts(stage->program->table->context, GUARD_WINDOW);
}

// In parallel

static void scan_block(void *context, void *state, Block *block)
{
    const WindowStage *stage = context;
    Scanner *scanner = state;
    frame_run_before_windows(&scanner->frame, stage->program, block);
    if (stage->has_groups)
        group_starts_find(&scanner->starts, &scanner->frame, block, stage->group);
    if (watches_depths(stage, block))
        block_read_depths(
            block, RESERVE(scanner->depths, scanner->depth_capacity, block_padded_rows(block)));
}

static void free_scanner(void *state)
{
    Scanner *scanner = state;
    frame_free(&scanner->frame);
    group_starts_free(&scanner->starts);
    free(scanner->depths);
}

// In order: taking a block's rows in

static bool is_worked(const Step *step)
{
    return step->kind == STEP_WINDOW || (step->feeds_window && step->follows_window);
}

static void start_holding(WindowStage *stage)
{
    const Program *program = stage->program;
    stage->held = NEW(HeldStep, program->step_count);
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (!is_worked(step))
            continue;
        RESIZE(stage->held[i].values, 1);
        for (size_t k = 0; k < step->count; k++)
            RESIZE(stage->held[step->arguments[k]].values, 1);
    }
    stage->step_watch.minds_direction = stage->minds_direction;
    if (stage->minds_direction && !is_trusted(stage))
        stage->date_watch.groups = &stage->groups.labels;
}

static void make_room(WindowStage *stage, size_t rows)
{
    if (rows <= stage->capacity)
        return;
    RESERVE(stage->places, stage->capacity, rows);
    for (size_t i = 0; i < stage->program->step_count; i++)
        if (stage->held[i].values)
            RESIZE(stage->held[i].values, stage->capacity);
}

static void refuse_second_well(const WindowStage *stage, Block *block, size_t row)
{
    Text name = stage->program->table->columns[stage->group.column].name;
    const char *quote = text_has_any(name, " ") ? "'" : "";
    block_refuse(block, row,
                 "another well starts here, and a window would run across the two\n"
                 "Say --group %s%s%s, so that it stops. If it should run on, say --trust=window.",
                 quote, SHOWN(name), quote);
}

// Returns whether the run's first row has no earlier row of its group to follow.
static bool enter_run(WindowStage *stage, const GroupStarts *starts, size_t run, Block *block)
{
    Groups *groups = &stage->groups;
    if (!groups_enter(groups, starts, run, block, is_trusted(stage) ? NULL : stage->looks_ahead))
        return false;
    if (stage->forbids_groups)
        refuse_second_well(stage, block, run ? starts->rows[run - 1] : 0);
    // Rows that lack a label need not be of one group, unless they are neighbours.
    return stage->looks_ahead || !names_text(&groups->labels, groups->current).length;
}

// Marks a run of one group's rows as their positions say.
static void follow_positions(WindowStage *stage, const Scanner *scanner, Block *block, size_t first,
                             size_t end)
{
    const double *numbers = frame_values(&scanner->frame, stage->positions.step);
    for (size_t row = first; row < end && row < block->rows; row++) {
        Position position;
        if (position_read(&stage->counter, stage->groups.current, numbers[row], stage->looks_ahead,
                          &position))
            stage->places[stage->rows + row] |= (position.starts_group ? STARTS_GROUP : 0) |
                                                (position.follows_break ? FOLLOWS_BREAK : 0);
        else
            block_refuse(block, row, ROWS_ARE_LOST);
    }
}

static void place_rows(WindowStage *stage, const Scanner *scanner, Block *block)
{
    const GroupStarts *starts = &scanner->starts;
    RowPlace *places = stage->places + stage->rows;
    for (size_t run = 0, first = 0; run <= starts->count && first < block->rows; run++) {
        bool starts_group = stage->has_groups && enter_run(stage, starts, run, block);
        size_t group = stage->groups.current;
        size_t end = run < starts->count ? starts->rows[run] : block->rows;
        for (size_t row = first; row < end; row++)
            places[row] = (RowPlace)group << PLACE_FLAGS;
        if (stage->program->positions)
            follow_positions(stage, scanner, block, first, end);
        else if (starts_group)
            places[first] |= STARTS_GROUP;
        date_watch_add(&stage->date_watch, block, group, first, end);
        end = smaller(end, block->rows); // which a refusal may have cut short
        step_watch_add(&stage->step_watch, block->file, group,
                       watches_depths(stage, block) ? scanner->depths + first : NULL, end - first);
        first = end;
    }
}

static void gather_block(void *context, void *state, Block *block)
{
    WindowStage *stage = context;
    const Scanner *scanner = state;
    if (!stage->held)
        start_holding(stage);
    make_room(stage, stage->rows + block->rows);
    place_rows(stage, scanner, block);
    for (size_t i = 0; i < stage->program->step_count; i++) {
        HeldStep *held = &stage->held[i];
        if (!held->values || is_worked(&stage->program->steps[i]))
            continue;
        memcpy(held->values + stage->rows, frame_values(&scanner->frame, i),
               block->rows * sizeof(double));
        held->fed = held->done = stage->rows + block->rows;
    }
    stage->rows += block->rows;
}

// In order: working the windows out, and letting blocks go

// Returns how many rows are known to follow a break or not to.
static size_t mark_breaks(WindowStage *stage, InputState input)
{
    size_t row;
    while (step_watch_next_break(&stage->step_watch, input, &row))
        stage->places[row - stage->rows_released] |= FOLLOWS_BREAK;
    return row - stage->rows_released;
}

static WindowState *state_at(const WindowStage *stage, HeldStep *held, size_t row)
{
    size_t number = stage->looks_ahead ? 0 : stage->places[row] >> PLACE_FLAGS;
    while (held->state_count <= number)
        APPEND(held->states, held->state_count, (WindowState){0});
    return &held->states[number];
}

// A window as it is run over the rows that are held.
typedef struct {
    const Window *window;
    Reach reach;
    const double *values;
    HeldStep *held;
} Slider;

static void end_series(Slider slider, WindowState *state)
{
    size_t waiting = smaller(state->position, slider.reach.after),
           first = slider.held->fed - waiting;
    if (waiting)
        slider.window->close(state, slider.reach, slider.values + first,
                             slider.held->values + first);
    state->position = 0;
}

static size_t end_of_run(const RowPlace *places, RowPlace same, size_t row, size_t end)
{
    // Mostly all the rest are the same, which they are if the first is and each is as the next.
    if (row < end && places[row] == same &&
        memcmp(places + row, places + row + 1, (end - row - 1) * sizeof *places) == 0)
        return end;
    while (row < end && places[row] == same)
        row++;
    return row;
}

// Feeds the window all the rows that it can have, and returns how many of its values are final.
static size_t slide(WindowStage *stage, const Step *step, HeldStep *held, size_t judged,
                    InputState input)
{
    const HeldStep *argument = &stage->held[step->arguments[0]];
    const Window *window = step->function->window;
    const Slider slider = {window, window->reach(step->number), argument->values, held};
    // rescale takes its whole group, however that is sampled.
    const RowPlace ends_series = STARTS_GROUP | (window->feed ? FOLLOWS_BREAK : 0);
    const size_t available = smaller(argument->done, judged);
    while (held->fed < judged) {
        size_t first = held->fed, end = first + 1;
        WindowState *state = state_at(stage, held, first);
        if (stage->places[first] & ends_series)
            end_series(slider, state);
        if (first == available)
            break;
        RowPlace same = stage->places[first] >> PLACE_FLAGS << PLACE_FLAGS;
        end = end_of_run(stage->places, same, end, available);
        if (window->feed)
            window->feed(state, slider.reach, slider.values + first, end - first,
                         held->values + first);
        state->position += end - first;
        held->fed = end;
    }
    if (!slider.reach.after || !held->states)
        return held->fed;
    if (input == INPUT_ENDS)
        end_series(slider, held->states);
    return held->fed - smaller(held->states->position, slider.reach.after);
}

static void run_call_between_windows(WindowStage *stage, const Step *step, HeldStep *held)
{
    const double **arguments = scratch_aligned(&stage->scratch, step->count * sizeof(double *));
    size_t end = stage->rows;
    for (size_t k = 0; k < step->count; k++) {
        const HeldStep *argument = &stage->held[step->arguments[k]];
        arguments[k] = argument->values + held->done;
        end = smaller(end, argument->done);
    }
    run_call(step, arguments, held->values + held->done, end - held->done);
    held->fed = held->done = end;
}

// Returns how many rows have all their values.
static size_t work_out_windows(WindowStage *stage, InputState input)
{
    size_t judged = mark_breaks(stage, input), done = judged;
    for (size_t i = 0; i < stage->program->step_count; i++) {
        const Step *step = &stage->program->steps[i];
        if (!is_worked(step))
            continue;
        if (step->kind == STEP_WINDOW)
            stage->held[i].done = slide(stage, step, &stage->held[i], judged, input);
        else
            run_call_between_windows(stage, step, &stage->held[i]);
        done = smaller(done, stage->held[i].done);
    }
    return done;
}

static void write_positions(WindowStage *stage, size_t first, size_t end, double *out)
{
    const RowPlace *places = stage->places;
    for (size_t row = first; row < end; row++) {
        // A window that looks ahead holds a row back until the next has come, if one does.
        bool awaits_next =
            stage->looks_ahead && row + 1 < stage->rows && !(places[row + 1] & STARTS_GROUP);
        Position position = {places[row] & STARTS_GROUP, places[row] & FOLLOWS_BREAK, awaits_next};
        *out++ = position_write(&stage->counter, places[row] >> PLACE_FLAGS, position);
    }
}

// The block's rows are those that are held from `first` on.
static void hand_over(WindowStage *stage, Block *block, size_t first)
{
    const Program *program = stage->program;
    block_make_staged(block, stage->window_count);
    for (size_t i = 0; i < program->step_count; i++)
        if (program->steps[i].kind == STEP_WINDOW)
            memcpy(block_staged(block, program->steps[i].window), stage->held[i].values + first,
                   block->rows * sizeof(double));
        else if (program->steps[i].kind == STEP_POSITION)
            write_positions(stage, first, first + block->rows,
                            block_staged(block, program->steps[i].window));
    const StepWatch *watch = &stage->step_watch;
    if (watch->refusal.status && watch->refused_row >= stage->rows_released + first)
        block_refuse(block, watch->refused_row - stage->rows_released - first, "%s",
                     watch->refusal.message);
}

static void forget_rows(WindowStage *stage, size_t count)
{
    stage->rows -= count;
    stage->rows_released += count;
    memmove(stage->places, stage->places + count, stage->rows * sizeof *stage->places);
    for (size_t i = 0; i < stage->program->step_count; i++) {
        HeldStep *held = &stage->held[i];
        if (!held->values)
            continue;
        memmove(held->values, held->values + count, stage->rows * sizeof(double));
        held->fed -= count;
        held->done -= count;
    }
}

static size_t release_blocks(void *context, Block *const *waiting, size_t count, bool at_end)
{
    WindowStage *stage = context;
    if (!stage->rows)
        return count;
    InputState input = at_end                         ? INPUT_ENDS
                       : waiting[count - 1]->is_pause ? INPUT_PAUSES
                                                      : INPUT_FLOWS;
    size_t done = work_out_windows(stage, input), ready = 0, end = 0;
    while (ready < count && end + waiting[ready]->rows <= done) {
        size_t first = end;
        end += waiting[ready]->rows;
        hand_over(stage, waiting[ready++], first);
    }
    if (end)
        forget_rows(stage, end);
    return ready;
}

static bool finish_run(void *context, Error *error)
{
    const WindowStage *stage = context;
    if (stage->counter.awaits_next)
        return fail(error, "%s: " ROWS_ARE_LOST, stage->program->table->name);
    return date_watch_finish(&stage->date_watch, error) &&
           step_watch_finish(&stage->step_watch, error);
}

// Setting up

static bool mark_as_feeding(Program *program, size_t number, Error *error)
{
    Step *step = &program->steps[number];
    if (step->feeds_window)
        return true;
    step->feeds_window = true;
    for (size_t i = 0; i < step->count; i++)
        if (!mark_as_feeding(program, step->arguments[i], error))
            return false;
    // Only numbers are held between windows.
    if (is_worked(step) && step->kind != STEP_WINDOW && step->kind != STEP_CALL)
        return fail_usage(error,
                          "%s makes labels from a window, and so cannot stand within another",
                          SHOWN_STRING(step->title));
    return true;
}

static bool bind_group(WindowStage *stage, Error *error)
{
    Program *program = stage->program;
    const Table *table = program->table;
    if (!program->group) {
        stage->group = (Operand){table_well_column(table), NOT_FOUND};
        stage->has_groups = stage->group.column != NOT_FOUND && !is_trusted(stage);
        return !stage->has_groups || table_use(program->table, stage->group.column, error);
    }
    stage->has_groups = program_add_labels(program, program->group, &stage->group, error);
    if (!stage->has_groups || stage->group.step == NOT_FOUND)
        return stage->has_groups;
    if (program->steps[stage->group.step].follows_window)
        return fail_usage(error,
                          "a group cannot be made from a window, since windows stop at its ends");
    return mark_as_feeding(program, stage->group.step, error);
}

static bool bind_positions(WindowStage *stage, Error *error)
{
    Program *program = stage->program;
    return !program->positions ||
           (program_add_numbers(program, program->positions, &stage->positions, error) &&
            mark_as_feeding(program, stage->positions.step, error));
}

static void add_reach(WindowStage *stage, const Step *step)
{
    Reach reach = step->function->window->reach(step->number);
    if (reach.after && !stage->looks_ahead)
        stage->looks_ahead = step->title;
    if (reach.before != WHOLE_GROUP)
        stage->counts_rows = true;
    if (reach.before != reach.after)
        stage->minds_direction = true;
}

bool window_stage_add(Program *program, size_t step, Error *error)
{
    bool is_first = !program->windows;
    if (is_first) {
        WindowStage *stage = program->windows = NEW(WindowStage, 1);
        stage->program = program;
        stage->stage = (BlockStage){stage,          sizeof(Scanner), scan_block,  gather_block,
                                    release_blocks, finish_run,      free_scanner};
        stage->step_watch = (StepWatch){program->table->context, &stage->groups.labels};
        program->table->stage = &stage->stage;
    }
    program->steps[step].window = program->windows->window_count++;
    add_reach(program->windows, &program->steps[step]);
    return mark_as_feeding(program, program->steps[step].arguments[0], error) &&
           (!is_first ||
            (bind_group(program->windows, error) && bind_positions(program->windows, error)));
}

void window_stage_add_positions(Program *program, size_t step)
{
    program->steps[step].window = program->windows->window_count++;
}

bool windows_refuse_counts(const Program *program, Error *error)
{
    for (const Step *step = program->steps; step < program->steps + program->step_count; step++)
        if (step->kind == STEP_WINDOW && !is_trusted(program->windows))
            return fail_usage(
                error,
                "%s takes each row once, but --count says that a row stands for several\n"
                "Repeat the rows instead. If the window is meant to go by the rows as "
                "they stand, say --trust=window.",
                SHOWN_STRING(step->title));
    return true;
}

// False where the step does not matter.
static bool expect_step(const Program *program, DepthStep expected, const char *whose)
{
    WindowStage *stage = program->windows;
    if (!stage || is_trusted(stage))
        return false;
    stage->forbids_groups = stage->has_groups && !program->group;
    if (!stage->minds_direction)
        expected.size = fabs(expected.size);
    stage->step_watch.expected = expected;
    stage->step_watch.whose = whose;
    return stage->counts_rows && expected.size != 0;
}

void windows_record_step(Program *program, Recipe *recipe)
{
    const WindowStage *stage = program->windows;
    if (!stage)
        return;
    const Table *table = program->table;
    DepthStep first = sample_depth_step(&table->first_rows, &table->files[0]->dialect,
                                        stage->has_groups ? stage->group.column : NOT_FOUND);
    if (!expect_step(program, first, "the first rows"))
        return;
    char *spelling = depth_step_spelling(stage->step_watch.expected);
    recipe_add(recipe, RECIPE_STEP, text_of(spelling));
    free(spelling);
}

void windows_expect_step(Program *program, const Recipe *recipe)
{
    DepthStep step = recipe_depth_step(recipe);
    expect_step(program, step, step.size == 0 ? NULL : "the model");
}

void windows_note(const Program *program)
{
    if (program->windows)
        step_watch_note(&program->windows->step_watch);
}

void window_stage_free(WindowStage *stage)
{
    if (!stage)
        return;
    for (size_t i = 0; stage->held && i < stage->program->step_count; i++) {
        HeldStep *held = &stage->held[i];
        for (size_t k = 0; k < held->state_count; k++)
            free(held->states[k].ring);
        free(held->states);
        free(held->values);
    }
    free(stage->held);
    free(stage->places);
    free(stage->counter.rows);
    names_free(&stage->groups.labels);
    step_watch_free(&stage->step_watch);
    date_watch_free(&stage->date_watch);
    buffer_free(&stage->scratch);
    free(stage);
}
