#include "stream.h"

#include "base/memory.h"
#include "term/where.h"

// Threads read the first part, and only the merging one touches the rest.
typedef struct {
    const Side *side;
    const Other *other;
    MatchRule rule;
    Output *output;

    size_t matched, inexact, keyless, groupless; // rows
    bool has_fractions;                          // among the keys
    NullWatch nulls;                             // of the keys that found a match
    char *absent_group;                          // the first that the other table lacks
} Join;

typedef struct {
    NumberColumn keys;
    size_t capacity, hint;
    GroupRoom room;
    Buffer out;
    double *numbers;
    NumberString *strings;

    // Of the block.
    size_t matched, inexact, keyless, groupless;
    size_t group_row, group; // the last row whose group was looked up, or NOT_FOUND; and that group
    size_t groupless_row, inexact_row; // the first of each
    bool has_fractions;
    NullWatch nulls;
} Worker;

// Neighbouring rows are mostly of one well, and that saves looking it up.
static bool is_of_last_group(const Side *side, const Worker *worker, const Block *block, size_t row)
{
    return worker->group_row != NOT_FOUND && !side->key_is_label &&
           text_equal(block_field(block, row, side->by),
                      block_field(block, worker->group_row, side->by));
}

// False if the row's group is missing. Else `worker->group` is its number in the other table, or
// NOT_FOUND.
static bool find_group(const Join *join, Worker *worker, const Block *block, size_t row)
{
    if (!side_has_groups(join->side) || is_of_last_group(join->side, worker, block, row))
        return true;
    Text label = side_group(join->side, block, row, &worker->room);
    if (!label.length)
        return false;
    worker->group_row = row;
    worker->group = names_find(&join->other->groups, label);
    return true;
}

// The last plug of a core is the nearest to all the rest of the well, and says nothing of it.
static void refuse_far_match(const Join *join, Block *block, size_t row, double key, Match match)
{
    const double most_spacings =
        50; // more than a few lost plugs: 15 m, where they are a foot apart
    const Other *other = join->other;
    const OtherRow *nearest = &other->rows[match.nearest];
    double distance = fabs(key - nearest->key), spacing = other->spacings[nearest->group];
    if (distance > most_spacings * spacing)
        block_refuse(
            block, row,
            "%s %.10g is %.4g from the nearest row of %s, whose rows are mostly %.3g apart\n"
            "Say with --within how far a match may lie: for core beside logs, half of the logs' step. "
            "If any distance will do, say --trust=range.",
            SHOWN(side_key(join->side)->name), key, distance, other->side.table.name, spacing);
}

static Match match_row(const Join *join, Worker *worker, const MatchRule *rule, const Block *block,
                       size_t row)
{
    const Other *other = join->other;
    double key = worker->keys.values[row];
    if (isnan(key) || !find_group(join, worker, block, row)) {
        worker->keyless++;
        return NO_MATCH;
    }
    size_t group = worker->group;
    if (group == NOT_FOUND) {
        if (!worker->groupless++)
            worker->groupless_row = row;
        return NO_MATCH;
    }
    if (!other->count)
        return NO_MATCH;
    return match_key(rule, other->positions, other->group_starts[group],
                     other->group_starts[group + 1], side_position(join->side, key), &worker->hint);
}

// Labels and dates have nothing between them, so they are those of the nearer row.
static char *put_interpolated(char *out, const Other *other, Worker *worker, Match match)
{
    const double *lower = other_numbers(other, match.lower),
                 *upper = other_numbers(other, match.lower + 1);
    for (size_t i = 0; i < other->numeric_count; i++)
        worker->numbers[i] = lower[i] + (upper[i] - lower[i]) * match.share;
    number_write_all(worker->strings, worker->numbers, other->numeric_count);
    size_t numeric = 0;
    for (size_t i = 0; i < other->column_count; i++) {
        if (numeric < other->numeric_count && other->numeric[numeric] == other->columns[i]) {
            const NumberString *number = &worker->strings[numeric++];
            out = put_bytes(out, (Text){number->string, number->length});
            *out++ = ',';
        } else {
            out = put_bytes(out, other_cells(other, match.nearest, i, i + 1));
        }
    }
    return out;
}

static char *put_match(char *out, const Other *other, Worker *worker, Match match)
{
    if (match.nearest == NOT_FOUND)
        return (char *)memset(out, ',', other->column_count) + other->column_count;
    worker->matched++;
    if (match.share > 0)
        return put_interpolated(out, other, worker, match);
    return put_bytes(out, other_cells(other, match.nearest, 0, other->column_count));
}

static void make_room(Worker *worker, const Other *other, const Block *block)
{
    RESERVE(worker->keys.values, worker->capacity, block_padded_rows(block));
    if (!worker->numbers) {
        worker->numbers = NEW(double, round_up(other->numeric_count, ROW_GROUP));
        worker->strings = NEW(NumberString, round_up(other->numeric_count, ROW_GROUP));
    }
    worker->out.length = worker->matched = worker->inexact = worker->keyless = worker->groupless =
        0;
    worker->group_row = NOT_FOUND;
    worker->has_fractions = false;
}

static void join_block(void *context, void *state, Block *block)
{
    const Join *join = context;
    const Other *other = join->other;
    Worker *worker = state;
    make_room(worker, other, block);
    side_read_keys(join->side, block, &worker->keys);
    block_check_passable(block);
    MatchRule rule = join->rule;
    if (block_column(block, join->side->key)->to_wanted_unit.changes)
        rule.converted = true;

    const ColumnRun all = {0, join->side->table.width};
    const bool verbatim = run_is_verbatim(block, all),
               has_marks = has_declared_marks(block, all.end);
    const size_t room = block_room(block) + other->longest_row + other->numeric_count * NUMBER_ROOM;
    for (size_t row = 0; row < block->rows; row++) {
        Match match =
            block_keeps(block, row) ? match_row(join, worker, &rule, block, row) : NO_MATCH;
        if (match.nearest != NOT_FOUND && !match.is_exact && !worker->inexact++)
            worker->inexact_row = row;
        if (rule.doubts_whole_keys &&
            fabs(worker->keys.values[row] - rint(worker->keys.values[row])) > 0)
            worker->has_fractions = true;
        if (match.nearest == NOT_FOUND) {
            // A null that matches nothing does no harm here, so it is hidden from the watch.
            worker->keys.values[row] = NAN;
            worker->keys.gaps = true;
        } else if (other->spacings) {
            refuse_far_match(join, block, row, worker->keys.values[row], match);
        }
        if (!block_keeps(block, row))
            continue;
        char *out = buffer_reserve(&worker->out, room);
        if (has_marks)
            out = put_run_unmarked(out, block, row, all);
        else
            out = put_run(out, block, row, all, verbatim);
        out = put_match(out, other, worker, match);
        out[-1] = '\n';
        buffer_commit(&worker->out, out);
    }
    worker->nulls = null_watch_of(block, &worker->keys);
}

static void refuse_inexact_identifier(const Join *join, Block *block, size_t row)
{
    block_refuse(
        block, row,
        "%s has no row with %s %s, and keys that are whole numbers may be identifiers\n"
        "Say --match exact to leave such a row without a match, or --match nearest to take "
        "the nearest key.",
        join->other->side.table.name, SHOWN(side_key(&join->other->side)->name),
        SHOWN(block_field(block, row, join->side->key)));
}

static bool write_block(void *context, void *state, Block *block, Error *error)
{
    Join *join = context;
    Worker *worker = state;
    if (worker->has_fractions)
        join->has_fractions = true;
    if (join->rule.doubts_whole_keys && !join->has_fractions && worker->inexact) {
        refuse_inexact_identifier(join, block, worker->inexact_row);
        return true;
    }
    if (!context_trusts(join->side->table.context, GUARD_NULL) &&
        !null_watch_judge_so_far(&join->nulls, &worker->nulls, block, &worker->keys, error))
        return false;
    null_watch_merge(&join->nulls, &worker->nulls, block);
    join->matched += worker->matched;
    join->inexact += worker->inexact;
    join->keyless += worker->keyless;
    join->groupless += worker->groupless;
    if (worker->groupless && !join->absent_group)
        join->absent_group =
            text_copy(side_group(join->side, block, worker->groupless_row, &worker->room));
    return output_write(join->output, buffer_text(&worker->out), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    free(worker->keys.values);
    group_room_free(&worker->room);
    buffer_free(&worker->out);
    free(worker->numbers);
    free(worker->strings);
}

static bool write_header(const Join *join, Error *error)
{
    const Table *table = &join->side->table;
    const Other *other = join->other;
    Buffer header = {0};
    table_put_names(&header, table);
    for (size_t i = 0; i < other->column_count; i++)
        buffer_put_cell(&header, column_passed_name(&other->side.table.columns[other->columns[i]]));
    buffer_end_row(&header);
    return output_write_and_free(join->output, &header, error);
}

static void note_absent_group(const Join *join)
{
    const Table *table = &join->side->table;
    const Other *other = join->other;
    size_t like = other_group_like(other, text_of(join->absent_group));
    Buffer hint = {0};
    if (like != NOT_FOUND)
        buffer_printf(&hint, "; if that is its \"%s\", spell the two alike",
                      SHOWN(names_text(&other->groups, like)));
    char *joint = strchr(join->absent_group, GROUP_JOINT);
    if (joint)
        *joint = ' ';
    size_t column = join->side->key_is_label ? join->side->key : join->side->by;
    context_note(table->context, "%s lacks the %s of %zu row%s, such as \"%s\"%s",
                 other->side.table.name, SHOWN(table->columns[column].name), join->groupless,
                 plural(join->groupless), SHOWN_STRING(join->absent_group), buffer_string(&hint));
    buffer_free(&hint);
}

static void note_unmatched(const Join *join)
{
    const Table *table = &join->side->table;
    if (join->matched < table->rows || join->inexact)
        context_note(table->context, "%zu of %zu row%s found a match: %zu exact and %zu inexact",
                     join->matched, table->rows, plural(table->rows), join->matched - join->inexact,
                     join->inexact);
    if (join->keyless)
        context_note(table->context, "%zu row%s had no key%s", join->keyless, plural(join->keyless),
                     join->side->by == NOT_FOUND ? "" : " or no group");
    if (join->groupless)
        note_absent_group(join);
}

bool stream_join(Side *side, const Other *other, MatchRule rule, Output *output, Error *error)
{
    Join join = {side, other, rule, output, .nulls = EMPTY_NULL_WATCH};
    join.nulls.known = other->extent;
    BlockJob job = {&join, sizeof(Worker), join_block, write_block, release_worker};
    bool ok = write_header(&join, error) && table_run_where(&side->table, &job, error);
    if (ok)
        note_unmatched(&join);
    free(join.absent_group);
    return ok;
}
