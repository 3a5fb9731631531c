#include "term/windows.h"

#include "base/memory.h"
#include "base/spool.h"
#include "term/groups.h"
#include "term/step_watch.h"

// The rows that some block still to be released may need. Rows are counted from the first of them.
typedef struct {
    double **values; // for each step: NULL unless it is kept
    size_t count, capacity;
    size_t released;      // rows before this belong to blocks that have gone on
    size_t *group_starts; // the rows at which a group starts, but for row 0
    size_t group_count;
    size_t first_position; // of row 0, in its group
} History;

struct WindowStage {
    Program *program;
    BlockStage stage;
    size_t window_count;
    Reach *reaches; // for each step so far
    size_t reach_count;
    Reach reach; // of them all

    bool has_groups;
    bool forbids_groups; // the table's wells stand in for a group that nobody named
    Operand group;
    Buffer last_label; // of the last row so far, in canonical form
    bool has_rows;
    StepWatch step_watch;

    History history;
    double **worked; // for each step that follows a window, over part of the history
    Buffer worked_memory, scratch;
};

typedef struct {
    Frame frame;
    GroupStarts starts;
} Scanner;

// In parallel

static void scan_block(void *context, void *state, Block *block)
{
    const WindowStage *stage = context;
    Scanner *scanner = state;
    frame_run_before_windows(&scanner->frame, stage->program, block);
    if (stage->has_groups)
        group_starts_find(&scanner->starts, &scanner->frame, block, stage->group);
}

static void free_scanner(void *state)
{
    Scanner *scanner = state;
    frame_free(&scanner->frame);
    group_starts_free(&scanner->starts);
}

// In order

// Whether the step is worked out here, over the history.
static bool is_worked(const Step *step)
{
    return step->kind == STEP_WINDOW || (step->feeds_window && step->follows_window);
}

// The history keeps what those take from the other steps.
static void start_history(WindowStage *stage)
{
    const Program *program = stage->program;
    stage->history.values = NEW(double *, program->step_count);
    stage->worked = NEW(double *, program->step_count);
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (!is_worked(step))
            continue;
        for (size_t k = 0; k < step->count; k++) {
            size_t argument = step->arguments[k];
            if (!is_worked(&program->steps[argument]) && !stage->history.values[argument])
                stage->history.values[argument] = NEW(double, 1);
        }
    }
}

static void start_group(WindowStage *stage, Block *block, size_t row)
{
    History *history = &stage->history;
    if (stage->forbids_groups) {
        Text name = stage->program->table->columns[stage->group.column].name;
        const char *quote = text_has_any(name, " ") ? "'" : "";
        block_refuse(
            block, row,
            "another well starts here, and a window would run across the two\n"
            "Say --group %s%s%s, so that it stops. If it should run on, say --trust=window.",
            quote, SHOWN(name), quote);
    } else {
        APPEND(history->group_starts, history->group_count, history->count + row);
    }
}

static void watch_steps(StepWatch *watch, Block *block, const GroupStarts *starts)
{
    size_t first = 0;
    for (size_t i = 0; i < starts->count; i++) {
        step_watch_add(watch, block, first, smaller(starts->rows[i], block->rows));
        step_watch_start_group(watch);
        first = starts->rows[i];
    }
    step_watch_add(watch, block, first, block->rows);
}

static void gather_block(void *context, void *state, Block *block)
{
    WindowStage *stage = context;
    const Scanner *scanner = state;
    History *history = &stage->history;
    if (!history->values)
        start_history(stage);
    if (stage->has_groups) {
        if (group_starts_follow(&scanner->starts, &stage->last_label) && stage->has_rows) {
            start_group(stage, block, 0);
            step_watch_start_group(&stage->step_watch);
        }
        for (size_t i = 0; i < scanner->starts.count; i++)
            start_group(stage, block, scanner->starts.rows[i]);
    }
    stage->has_rows = true;
    watch_steps(&stage->step_watch, block, &scanner->starts);

    size_t needed = history->count + block->rows;
    bool must_grow = needed > history->capacity;
    if (must_grow)
        history->capacity = 2 * needed;
    for (size_t i = 0; i < scanner->frame.step_count; i++) {
        if (!history->values[i])
            continue;
        if (must_grow)
            RESIZE(history->values[i], history->capacity);
        memcpy(history->values[i] + history->count, frame_values(&scanner->frame, i),
               block->rows * sizeof(double));
    }
    history->count = needed;
}

// Where the group of that row starts, and where the next one does.
static size_t group_start(const History *history, size_t row)
{
    for (size_t i = history->group_count; i--;)
        if (history->group_starts[i] <= row)
            return history->group_starts[i];
    return 0;
}

static size_t group_end(const History *history, size_t row)
{
    size_t end = history->count;
    for (size_t i = history->group_count; i--;) {
        if (history->group_starts[i] <= row)
            break;
        end = history->group_starts[i];
    }
    return end;
}

static void slide_over_groups(WindowStage *stage, const Step *step, const double *values,
                              size_t rows, double *out)
{
    const History *history = &stage->history;
    size_t start = 0, position = history->first_position;
    for (size_t group = 0; start < rows; group++) {
        size_t end =
            group < history->group_count ? smaller(history->group_starts[group], rows) : rows;
        step->function->window->slide((Stretch){values + start, end - start, position},
                                      step->number, out + start, &stage->scratch);
        start = end;
        position = 0;
    }
    for (size_t row = 0; row < rows; row++)
        out[row] = isfinite(out[row]) ? out[row] + 0.0 : NAN;
}

static const double *values_of(const WindowStage *stage, size_t step)
{
    return stage->history.values[step] ? stage->history.values[step] : stage->worked[step];
}

// Over the first so many rows of the history.
static void work_out_windows(WindowStage *stage, size_t rows)
{
    const Program *program = stage->program;
    size_t arrays = 0;
    for (size_t i = 0; i < program->step_count; i++)
        if (is_worked(&program->steps[i]))
            arrays++;
    double *out = scratch_aligned(&stage->worked_memory, arrays * rows * sizeof *out);
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (!is_worked(step))
            continue;
        stage->worked[i] = out;
        out += rows;
        if (step->kind == STEP_WINDOW) {
            slide_over_groups(stage, step, values_of(stage, step->arguments[0]), rows,
                              stage->worked[i]);
            continue;
        }
        const double **arguments = scratch_aligned(&stage->scratch, step->count * sizeof(double *));
        for (size_t k = 0; k < step->count; k++)
            arguments[k] = values_of(stage, step->arguments[k]);
        run_call(step, arguments, stage->worked[i], rows);
    }
}

static void hand_over(WindowStage *stage, Block *block)
{
    const Program *program = stage->program;
    block_make_staged(block, stage->window_count);
    for (size_t i = 0; i < program->step_count; i++)
        if (program->steps[i].kind == STEP_WINDOW)
            memcpy(block_staged(block, program->steps[i].window),
                   stage->worked[i] + stage->history.released, block->rows * sizeof(double));
    stage->history.released += block->rows;
}

static void forget_rows_out_of_reach(WindowStage *stage)
{
    History *history = &stage->history;
    size_t start = group_start(history, history->released);
    size_t first =
        larger(start, history->released - smaller(history->released, stage->reach.before));
    history->first_position = (start ? 0 : history->first_position) + (first - start);
    history->count -= first;
    history->released -= first;
    for (size_t i = 0; i < stage->program->step_count; i++)
        if (history->values[i])
            memmove(history->values[i], history->values[i] + first,
                    history->count * sizeof(double));
    size_t kept = 0;
    for (size_t i = 0; i < history->group_count; i++)
        if (history->group_starts[i] > first)
            history->group_starts[kept++] = history->group_starts[i] - first;
    history->group_count = kept;
}

static size_t release_blocks(void *context, Block *const *waiting, size_t count, bool at_end)
{
    WindowStage *stage = context;
    History *history = &stage->history;

    // The rows before this have all that they look ahead to: it has come, or their group has ended.
    size_t settled = history->count;
    if (!at_end)
        settled = larger(group_start(history, history->count),
                         settled - smaller(settled, stage->reach.after));
    size_t ready = 0, end = history->released;
    while (ready < count && end + waiting[ready]->rows <= settled)
        end += waiting[ready++]->rows;
    if (end == history->released)
        return ready;

    work_out_windows(stage, smaller(end + stage->reach.after, group_end(history, end - 1)));
    for (size_t i = 0; i < ready; i++)
        hand_over(stage, waiting[i]);
    forget_rows_out_of_reach(stage);
    return ready;
}

// Setting up

static void mark_as_feeding(Program *program, size_t number)
{
    Step *step = &program->steps[number];
    if (step->feeds_window)
        return;
    step->feeds_window = true;
    for (size_t i = 0; i < step->count; i++)
        mark_as_feeding(program, step->arguments[i]);
}

static bool bind_group(WindowStage *stage, Error *error)
{
    Program *program = stage->program;
    const Table *table = program->table;
    if (!program->group) {
        stage->group = (Operand){table_well_column(table), NOT_FOUND};
        stage->forbids_groups =
            stage->group.column != NOT_FOUND && !context_trusts(table->context, GUARD_WINDOW);
        stage->has_groups = stage->forbids_groups;
        return !stage->has_groups || table_use(program->table, stage->group.column, error);
    }
    stage->has_groups = program_add_labels(program, program->group, &stage->group, error);
    if (!stage->has_groups || stage->group.step == NOT_FOUND)
        return stage->has_groups;
    if (program->steps[stage->group.step].follows_window)
        return fail_usage(error,
                          "a group cannot be made from a window, since windows stop at its ends");
    mark_as_feeding(program, stage->group.step);
    return true;
}

// A window of a window reaches as far as both together.
static void find_reaches(WindowStage *stage)
{
    const Program *program = stage->program;
    while (stage->reach_count < program->step_count) {
        const Step *step = &program->steps[stage->reach_count];
        Reach reach = {0};
        for (size_t i = 0; i < step->count; i++) {
            Reach inner = stage->reaches[step->arguments[i]];
            reach = (Reach){larger(reach.before, inner.before), larger(reach.after, inner.after)};
        }
        if (step->kind == STEP_WINDOW) {
            Reach own = step->function->window->reach(step->number);
            reach = (Reach){smaller(reach.before + own.before, WHOLE_GROUP),
                            smaller(reach.after + own.after, WHOLE_GROUP)};
        }
        APPEND(stage->reaches, stage->reach_count, reach);
        stage->reach = (Reach){larger(stage->reach.before, reach.before),
                               larger(stage->reach.after, reach.after)};
    }
}

// The history holds numbers only.
static bool refuse_labels_between_windows(const Program *program, Error *error)
{
    for (size_t i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        if (is_worked(step) && step->kind != STEP_WINDOW && step->kind != STEP_CALL)
            return fail_usage(error,
                              "%s makes labels from a window, and so cannot stand within another",
                              SHOWN_STRING(step->title));
    }
    return true;
}

bool window_stage_add(Program *program, size_t step, Error *error)
{
    bool is_first = !program->windows;
    if (is_first) {
        WindowStage *stage = program->windows = NEW(WindowStage, 1);
        stage->program = program;
        stage->stage = (BlockStage){stage,        sizeof(Scanner), scan_block,
                                    gather_block, release_blocks,  free_scanner};
        program->table->stage = &stage->stage;
    }
    program->steps[step].window = program->windows->window_count++;
    mark_as_feeding(program, program->steps[step].arguments[0]);
    find_reaches(program->windows);
    return refuse_labels_between_windows(program, error) &&
           (!is_first || bind_group(program->windows, error));
}

// False where the step does not matter: rescale takes its whole group, however that is sampled.
static bool start_step_watch(const Program *program, DepthStep expected, const char *whose)
{
    if (!program->windows || context_trusts(program->table->context, GUARD_WINDOW))
        return false;
    bool counts_rows = false, minds_direction = false;
    for (const Step *step = program->steps; step < program->steps + program->step_count; step++) {
        if (step->kind != STEP_WINDOW)
            continue;
        Reach reach = step->function->window->reach(step->number);
        if (reach.before != WHOLE_GROUP)
            counts_rows = true;
        if (reach.before != reach.after)
            minds_direction = true;
    }
    if (!counts_rows || expected.size == 0)
        return false;
    if (!minds_direction)
        expected.size = fabs(expected.size);
    program->windows->step_watch = (StepWatch){expected, whose, minds_direction};
    return true;
}

void windows_record_step(Program *program, Recipe *recipe)
{
    DepthStep first = program->table->files[0]->dialect.depth.first_step;
    if (!start_step_watch(program, first, "the first rows"))
        return;
    char *spelling = depth_step_spelling(program->windows->step_watch.expected);
    recipe_add(recipe, RECIPE_STEP, text_of(spelling));
    free(spelling);
}

void windows_expect_step(Program *program, const Recipe *recipe)
{
    start_step_watch(program, recipe_depth_step(recipe), "the model");
}

void windows_note(const Program *program)
{
    if (program->windows)
        step_watch_note(&program->windows->step_watch, program->table->context);
}

void window_stage_free(WindowStage *stage)
{
    if (!stage)
        return;
    if (stage->history.values)
        for (size_t i = 0; i < stage->program->step_count; i++)
            free(stage->history.values[i]);
    free(stage->history.values);
    free(stage->history.group_starts);
    free(stage->worked);
    free(stage->reaches);
    buffer_free(&stage->last_label);
    buffer_free(&stage->worked_memory);
    buffer_free(&stage->scratch);
    free(stage);
}
