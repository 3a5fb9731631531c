#include "term/step_watch.h"

#include "base/memory.h"

// How many of the table's rows a group may wait for its steps. It bounds the rows that are held
// where a group is short, since nothing shows that it will not come back.
enum { MOST_ROWS_WAITED = 10000 };

// One group's rows in one file.
struct DepthLog {
    const TableFile *file;
    size_t group;
    double last_depth;
    size_t rows_since; // that depth
    size_t steps, breaks;

    double *sample; // its first steps, but for those of 0
    size_t sampled, deadline;
    DepthStep usual;
    bool is_settled;
    bool is_hurried;   // a live stream has paused, so it is judged by the steps that have come
    bool is_unordered; // its sample has too many breaks
};

static DepthLog *log_of(StepWatch *watch, const TableFile *file, size_t group)
{
    while (watch->group_count <= group)
        APPEND(watch->log_of_group, watch->group_count, NOT_FOUND);
    size_t *number = &watch->log_of_group[group];
    const DepthLog *last = *number == NOT_FOUND ? NULL : &watch->logs[*number];
    if (!last || last->file != file) {
        DepthLog log = {file, group, last ? last->last_depth : NAN, last ? last->rows_since : 0};
        *number = watch->log_count;
        APPEND(watch->logs, watch->log_count, log);
    }
    return &watch->logs[*number];
}

static bool is_break_in(const StepWatch *watch, const DepthLog *log, double step)
{
    return depth_step_is_break(step, log->usual) &&
           !(log->is_unordered && context_trusts(watch->context, GUARD_WINDOW));
}

static void add_step(StepWatch *watch, DepthLog *log, size_t row, double step)
{
    if (!log->sampled)
        log->deadline = row + MOST_ROWS_WAITED;
    if (log->sampled < STEPS_SAMPLED && row < log->deadline && !log->is_settled)
        APPEND(log->sample, log->sampled, step);
    RESERVE(watch->pending, watch->pending_capacity, watch->pending_count + 1);
    watch->pending[watch->pending_count++] = (PendingStep){row, (size_t)(log - watch->logs), step};
}

void step_watch_add(StepWatch *watch, const TableFile *file, size_t group, const double *depths,
                    size_t count)
{
    DepthLog *log = depths ? log_of(watch, file, group) : NULL;
    for (size_t i = 0; log && i < count; i++) {
        log->rows_since++;
        if (isnan(depths[i]))
            continue;
        // Rows that lack a depth share the distance between those that have one.
        double step = (depths[i] - log->last_depth) / (double)log->rows_since;
        log->last_depth = depths[i];
        log->rows_since = 0;
        if (!isfinite(step))
            continue;
        log->steps++;
        if (step != 0 && (!log->is_settled || depth_step_is_break(step, log->usual)))
            add_step(watch, log, watch->rows + i, step);
    }
    watch->rows += count;
}

static void compare_with_expected(StepWatch *watch, const DepthLog *log, size_t row)
{
    if (!watch->whose || watch->refusal.status || log->sampled < FEWEST_STEPS || log->is_unordered)
        return;
    DepthStep own = log->usual;
    if (!watch->minds_direction)
        own.size = fabs(own.size);
    if (watch->expected.size == 0)
        watch->expected = own;
    if (!depth_step_check(own, watch->expected, watch->whose, &watch->refusal))
        watch->refused_row = row;
    else if (watch->other.size == 0 && depth_steps_differ(own, watch->expected))
        watch->other = own;
}

// False if the log must wait for more rows.
static bool find_usual_step(StepWatch *watch, DepthLog *log, size_t row, InputState input)
{
    log->is_settled =
        log->sampled == STEPS_SAMPLED || watch->rows >= log->deadline || input == INPUT_ENDS;
    if (input == INPUT_PAUSES)
        log->is_hurried = true;
    if (!log->is_settled && !log->is_hurried)
        return false;
    log->usual = depth_step_usual(log->sample, log->sampled, log->file->dialect.depth.in_metres);
    log->is_unordered = !depth_steps_are_ordered(log->sample, log->sampled, log->usual);
    compare_with_expected(watch, log, row);
    if (log->is_settled) {
        free(log->sample);
        log->sample = NULL;
    }
    return true;
}

bool step_watch_next_break(StepWatch *watch, InputState input, size_t *row)
{
    *row = watch->rows;
    for (; watch->judged < watch->pending_count; watch->judged++) {
        const PendingStep *next = &watch->pending[watch->judged];
        DepthLog *log = &watch->logs[next->log];
        if (!log->is_settled && !find_usual_step(watch, log, next->row, input)) {
            *row = next->row;
            break;
        }
        if (is_break_in(watch, log, next->step)) {
            *row = next->row;
            log->breaks++;
            watch->judged++;
            return true;
        }
    }
    watch->pending_count -= watch->judged;
    if (watch->pending_count)
        memmove(watch->pending, watch->pending + watch->judged,
                watch->pending_count * sizeof *watch->pending);
    watch->judged = 0;
    return false;
}

bool step_watch_finish(const StepWatch *watch, Error *error)
{
    if (context_trusts(watch->context, GUARD_WINDOW))
        return true;
    for (size_t i = 0; i < watch->log_count; i++) {
        const DepthLog *log = &watch->logs[i];
        if (!are_too_many_breaks(log->breaks, log->steps))
            continue;
        const Dialect *dialect = &log->file->dialect;
        Text group = watch->groups->count ? names_text(watch->groups, log->group) : text_of("");
        return fail(
            error,
            "%s: %s jumps or turns back in %zu of the %zu steps%s%s, so a window has no "
            "neighbouring rows to work on\n"
            "Sort each well by depth and name it with --group, and split by well, not by row. If "
            "the rows are in the right order as they stand, say --trust=window.",
            dialect->name, SHOWN(dialect->columns[dialect->depth.field].name), log->breaks,
            log->steps, group.length ? " of " : "", SHOWN(group));
    }
    return true;
}

void step_watch_note(const StepWatch *watch)
{
    size_t breaks = 0;
    for (size_t i = 0; i < watch->log_count; i++)
        breaks += watch->logs[i].breaks;
    if (breaks)
        context_note(watch->context, "windows stop at %zu break%s, where the depth jumps or turns",
                     breaks, plural(breaks));
    if (watch->other.size == 0)
        return;
    char *other = depth_step_spelling(watch->other),
         *expected = depth_step_spelling(watch->expected);
    context_note(watch->context,
                 "windows count rows, and some of these are %s apart, against %s in %s", other,
                 expected, watch->whose);
    free(other);
    free(expected);
}

void step_watch_free(StepWatch *watch)
{
    for (size_t i = 0; i < watch->log_count; i++)
        free(watch->logs[i].sample);
    free(watch->logs);
    free(watch->log_of_group);
    free(watch->pending);
}
