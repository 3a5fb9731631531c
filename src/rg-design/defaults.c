#include "defaults.h"

#include "base/memory.h"
#include "family/rows.h"
#include "sniff/values.h"

// Any other value is the number of the one column that is missing.
enum { NO_GAP = INT32_MAX, SEVERAL_GAPS = INT32_MAX - 1 };

// A large category looks like an identifier until its levels come round again, so the verdict
// waits for the end of the table; but for no more rows than this, which bounds the memory.
enum { MOST_ROWS_COUNTED = 2000000 };

void defaults_check_init(DefaultsCheck *check, const Plan *plan)
{
    *check = (DefaultsCheck){.plan = plan,
                             .counts_levels =
                                 !context_trusts(plan->program.table->context, GUARD_IDENTIFIER),
                             .sole_gaps = NEW(size_t, plan->count),
                             .levels = NEW(Names, plan->count)};
    for (size_t i = 0; i < plan->count; i++) {
        const OutColumn *column = &plan->columns[i];
        if (column->by_default)
            check->default_count++;
        // A row that stands for many can bear a coefficient of its own.
        if (column->role == TAG_COUNT || column->role == TAG_TRIALS)
            check->rows_stand_for_many = true;
    }
}

void defaults_check_free(DefaultsCheck *check)
{
    for (size_t i = 0; i < check->plan->count; i++)
        names_free(&check->levels[i]);
    free(check->levels);
    free(check->sole_gaps);
}

static void mark_gap(RowGaps *own, const Block *block, size_t row, size_t column)
{
    if (!own->any_gap) {
        RESERVE(own->gaps, own->capacity, block->rows);
        for (size_t i = 0; i < block->rows; i++)
            own->gaps[i] = NO_GAP;
        own->any_gap = true;
    }
    own->gaps[row] = own->gaps[row] == NO_GAP ? (uint32_t)column : SEVERAL_GAPS;
}

static void find_gaps_in(RowGaps *own, const Frame *frame, const Block *block, Operand operand,
                         size_t column)
{
    if (operand.step == NOT_FOUND) {
        const FieldStrip labels = block_column_strip(block, operand.column);
        const MissingMarks *marks = block->file->marks_of[operand.column];
        for (size_t row = 0; row < block->rows; row++)
            if (is_missing(marks, strip_text(labels, row), block->file->dialect.point))
                mark_gap(own, block, row, column);
        return;
    }
    if (frame->results[operand.step].labels) {
        NumberString room;
        for (size_t row = 0; row < block->rows; row++)
            if (!frame_label(frame, block, operand, row, &room).length)
                mark_gap(own, block, row, column);
        return;
    }
    const NumberColumn *read = frame->results[operand.step].column;
    if (read && !read->gaps)
        return;
    const double *values = frame_values(frame, operand.step);
    for (size_t row = 0; row < block->rows; row++)
        if (isnan(values[row]))
            mark_gap(own, block, row, column);
}

void row_gaps_find(RowGaps *own, const DefaultsCheck *check, const Frame *frame, const Block *block)
{
    own->any_gap = false;
    if (!check->default_count)
        return;
    for (size_t i = 0; i < check->plan->count; i++) {
        const OutColumn *column = &check->plan->columns[i];
        if (column->kind != OUT_BIAS && !tag_meanings[column->role].is_carried)
            find_gaps_in(own, frame, block, column->operand, i);
    }
}

static void add_levels(DefaultsCheck *check, const Frame *frame, const Block *block, size_t row)
{
    Buffer scratch = {0};
    for (size_t i = 0; i < check->plan->count; i++) {
        const OutColumn *column = &check->plan->columns[i];
        if (column->kind != OUT_CATEGORY || !column->by_default)
            continue;
        NumberString room;
        Text label = frame_label(frame, block, column->operand, row, &room);
        label = label_or_code_normalised(label, holds_codes(block, column->operand),
                                         point_of(block, column->operand), &scratch);
        names_add(&check->levels[i], label);
    }
    buffer_free(&scratch);
}

static size_t count_levels(const DefaultsCheck *check)
{
    size_t count = 0;
    for (size_t i = 0; i < check->plan->count; i++)
        count += check->levels[i].count;
    return count;
}

// Of the column that a default predictor is made from.
static Text name_of(const OutColumn *column)
{
    const Term *term = column->term;
    while (term->count)
        term =
            term->arguments[term_contains(term->arguments[0], TERM_COLUMN) ? 0 : term->count - 1];
    return term->text;
}

// A short table is known before its rows are read, and so before any fault among them.
static bool is_known_identifier(const Plan *plan, const OutColumn *column)
{
    const Table *table = plan->program.table;
    return column->by_default && column->guessed && column->operand.column != NOT_FOUND &&
           table->paths.count == 1 && table->columns[column->operand.column].is_identifier;
}

// The first from column `from` on; or NOT_FOUND.
static size_t find_identifier(const DefaultsCheck *check, size_t from)
{
    if (!check->counts_levels)
        return NOT_FOUND;
    for (size_t i = from; i < check->plan->count; i++)
        if (is_known_identifier(check->plan, &check->plan->columns[i]) ||
            looks_like_identifier(check->levels[i].count, check->complete_rows))
            return i;
    return NOT_FOUND;
}

static bool refuse_identifier(const DefaultsCheck *check, Error *error)
{
    size_t column = find_identifier(check, 0);
    if (column == NOT_FOUND)
        return true;
    enum { LISTED = 5 }; // an export has several, and one run should tell of them
    Buffer others = {0};
    size_t other = find_identifier(check, column + 1);
    for (size_t listed = 0; listed < LISTED && other != NOT_FOUND; listed++) {
        buffer_printf(&others, "%s%s", listed ? ", " : "; likewise ",
                      SHOWN(name_of(&check->plan->columns[other])));
        other = find_identifier(check, other + 1);
    }
    error_set(
        error, STATUS_FAILED,
        "%s: column %s is text with nearly every value different, like an identifier%s\n"
        "Leave it out with --drop, or choose the predictors with -x. --trust=identifier makes it a category.",
        check->plan->program.table->name, SHOWN(name_of(&check->plan->columns[column])),
        buffer_string(&others));
    buffer_free(&others);
    return false;
}

bool defaults_check_start(const DefaultsCheck *check, Error *error)
{
    return refuse_identifier(check, error);
}

static void count_rows(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                       const Block *block)
{
    if (!own->any_gap && !check->counts_levels) {
        check->complete_rows += block->rows - block->dropped;
        return;
    }
    for (size_t row = 0; row < block->rows; row++) {
        uint32_t gap = own->any_gap ? own->gaps[row] : NO_GAP;
        if (!block_keeps(block, row) || gap == SEVERAL_GAPS)
            continue;
        if (gap != NO_GAP) {
            check->sole_gaps[gap]++;
            continue;
        }
        check->complete_rows++;
        if (check->counts_levels)
            add_levels(check, frame, block, row);
    }
}

bool defaults_check_add(DefaultsCheck *check, const RowGaps *own, const Frame *frame,
                        const Block *block, Error *error)
{
    if (!check->default_count)
        return true;
    // No model has more numbers, so with so many rows to spare some degrees of freedom are left.
    bool has_rows_to_spare = check->complete_rows > count_levels(check) + MOST_COEFFICIENTS;
    if (has_rows_to_spare && find_identifier(check, 0) == NOT_FOUND)
        check->counts_levels = false;
    if (check->complete_rows > MOST_ROWS_COUNTED) {
        if (!refuse_identifier(check, error))
            return false;
        check->counts_levels = false;
    }
    count_rows(check, own, frame, block);
    return true;
}

static bool refuse_sparse_predictor(const DefaultsCheck *check, Error *error)
{
    const Plan *plan = check->plan;
    if (check->default_count < 2 || context_trusts(plan->program.table->context, GUARD_SPARSE))
        return true;
    for (size_t i = 0; i < plan->count; i++) {
        size_t lost = check->sole_gaps[i];
        if (plan->columns[i].by_default && lost > check->complete_rows)
            return fail(
                error,
                "%s: column %s is missing in %zu of the %zu rows that the other predictors would keep\n"
                "Leave it out with --drop, or fill it with impute(). To fit on the %zu that have it, name the predictors with -x, or say --trust=sparse.",
                plan->program.table->name, SHOWN(name_of(&plan->columns[i])), lost,
                lost + check->complete_rows, check->complete_rows);
    }
    return true;
}

static bool refuse_saturating_category(const DefaultsCheck *check, Error *error)
{
    const Plan *plan = check->plan;
    size_t numbers = 1, contrasts = 0, largest = 0; // the first number is the bias
    for (size_t i = 0; i < plan->count; i++) {
        size_t levels = check->levels[i].count;
        if (levels)
            contrasts += levels - 1;
        else if (plan->columns[i].by_default)
            numbers++;
        if (levels > check->levels[largest].count)
            largest = i;
    }
    size_t rows = check->complete_rows;
    if (!check->counts_levels || check->rows_stand_for_many || numbers >= rows ||
        numbers + contrasts < rows)
        return true;
    return fail(
        error,
        "%s: column %s is text with %zu levels in %zu rows, so a fit would be exact and tell nothing\n"
        "Leave it out with --drop, or choose the predictors with -x. --trust=identifier makes it a category.",
        plan->program.table->name, SHOWN(name_of(&plan->columns[largest])),
        check->levels[largest].count, rows);
}

bool defaults_check_finish(const DefaultsCheck *check, Error *error)
{
    return refuse_sparse_predictor(check, error) && refuse_identifier(check, error) &&
           refuse_saturating_category(check, error);
}
