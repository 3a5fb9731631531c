// A file's first rows are read here, whatever the job reads, and each is tried as the sum of those
// above it. Further down, a total towers over every row before it, so a block needs a look only if
// the sums that the job has left (csv/numbers.c) show such a value.
#include "sniff/watches.h"

#include "base/memory.h"
#include "csv/aside.h"
#include "csv/numbers.h"
#include "sniff/sums.h"

// Tables with subtotals are made to be read by people. So many rows cost a small job little.
enum { OPENING_ROWS = 1000 };

// The sum of a thousand rows is over twice each, unless one outweighs all the others together.
enum { TOWERING = 2 };

// Those that a table's footer may have, but that may also be levels of a category.
enum { LABEL_AVERAGE, LABEL_MEAN, LABEL_MEDIAN, LABEL_SUM, SUMMARY_LABELS };
static const char *const summary_labels[SUMMARY_LABELS] = {
    "average|averages|average:|avg|avg.",
    "mean|means|mean:", "median|medians|median:", "sum|sums|sum:"};

// A level shows within so many rows, or else near the last row, where the table is sorted by it.
enum { ROWS_FOR_LEVELS = 100 };

// Of one file.
typedef struct {
    size_t rows;
    SummedFields fields;
    SummedRow opening[OPENING_ROWS], opening_sum; // without the totals that the job has dropped
    size_t opening_count;
    ColumnTally tallies[MOST_TALLIES]; // as the blocks have them
    bool is_level[SUMMARY_LABELS];     // rows above show that the label is data
    bool is_labelled;                  // the last row with numbers so far is called a total
    Error refusal;                     // for if it proves the last
} TotalsWatch;

// 0 if all are empty.
static size_t first_filled_place(const Block *block, size_t row)
{
    for (size_t field = 0; field < block->file->dialect.width; field++)
        if (block_field_at(block, row * block->stride + field).length)
            return field;
    return 0;
}

static Text first_filled_field(const Block *block, size_t row)
{
    return block_field_at(block, row * block->stride + first_filled_place(block, row));
}

static bool refuse_sum(const Block *block, size_t row, size_t count, Error *error)
{
    return fail(error,
                "%s:%zu: the row that starts with \"%s\" is the sum of the %zu rows above it\n"
                "Remove it, or leave it out with --where. If it is data, say --trust=total.",
                block->file->dialect.name, block_row_line(block, row),
                SHOWN(first_filled_field(block, row)), count);
}

// They wait above `opening_count` for their turns.
static void read_opening_rows(TotalsWatch *watch, const Block *block)
{
    if (watch->rows < OPENING_ROWS)
        summed_rows_read(watch->opening + watch->rows, &watch->fields, block, 0,
                         smaller(OPENING_ROWS - watch->rows, block->rows));
}

static bool see_opening_row(TotalsWatch *watch, const Block *block, size_t row, Error *error)
{
    watch->opening[watch->opening_count] = watch->opening[watch->rows + row];
    const double *values = watch->opening[watch->opening_count].values;
    size_t count = rows_summed_by(watch->opening, watch->opening_count, watch->fields.count,
                                  &watch->opening_sum);
    if (count)
        return !block_keeps(block, row) || refuse_sum(block, row, count, error);
    watch->opening_count++;
    for (size_t i = 0; i < watch->fields.count; i++)
        if (!isnan(values[i]))
            watch->opening_sum.values[i] += values[i];
    return true;
}

// Adds the row to the tallies, and tells whether it was their total.
static bool tally_row(ColumnTally *tallies, const Block *block, size_t row, size_t rows_above)
{
    bool adds_up = true, towers = false;
    for (size_t i = 0; i < block->tally_count; i++) {
        double value = block_number_at(block, row, block->tallies[i].field);
        if (isnan(value))
            continue;
        if (fabs(value) > TOWERING * tallies[i].largest && is_telling_total(value))
            towers = true;
        if (adds_up && !is_rounded_sum(value, tallies[i].sum, rows_above))
            adds_up = false;
        tally_add(&tallies[i], value);
    }
    return adds_up && towers;
}

static bool has_towering_value(const ColumnTally *tallies, const Block *block)
{
    for (size_t i = 0; i < block->tally_count; i++)
        if (block->tallies[i].largest > TOWERING * tallies[i].largest)
            return true;
    return false;
}

static bool watch_sums(TotalsWatch *watch, const Block *block, Error *error)
{
    ColumnTally running[MOST_TALLIES];
    memcpy(running, watch->tallies, sizeof running);
    read_opening_rows(watch, block);
    for (size_t row = 0; row < block->rows; row++) {
        size_t rows_above = watch->rows + row;
        bool is_opening = rows_above < OPENING_ROWS;
        if (!is_opening && !has_towering_value(running, block))
            break;
        if (is_opening && !see_opening_row(watch, block, row, error))
            return false;
        bool is_total = tally_row(running, block, row, rows_above);
        if (is_total && !is_opening && block_keeps(block, row))
            return refuse_sum(block, row, rows_above, error);
    }
    watch->rows += block->rows;
    for (size_t i = 0; i < block->tally_count; i++) {
        watch->tallies[i].sum += block->tallies[i].sum;
        watch->tallies[i].largest = fmax(watch->tallies[i].largest, block->tallies[i].largest);
    }
    return true;
}

static bool is_total_label(Text label)
{
    return text_is_any_of(label, "total|totals|grand total|total:");
}

static size_t summary_label_of(Text label)
{
    for (size_t i = 0; i < SUMMARY_LABELS; i++)
        if (text_is_any_of(label, summary_labels[i]))
            return i;
    return NOT_FOUND;
}

bool is_rating(Text label)
{
    return text_is_any_of(label,
                          "poor|bad|fair|good|excellent|low|high|below average|above average");
}

static void see_level(TotalsWatch *watch, Text label)
{
    size_t summary = summary_label_of(label);
    if (summary != NOT_FOUND)
        watch->is_level[summary] = true;
    else if (is_rating(label))
        watch->is_level[LABEL_AVERAGE] = true;
}

// The row is the block's last with a number.
static bool is_summary_row(TotalsWatch *watch, const Block *block, size_t row)
{
    for (size_t above = 0; above < row && watch->rows + above < ROWS_FOR_LEVELS; above++)
        see_level(watch, first_filled_field(block, above));
    size_t field = first_filled_place(block, row);
    Text label = block_field_at(block, row * block->stride + field);
    size_t summary = summary_label_of(label);
    if (summary == NOT_FOUND)
        return false;
    for (size_t above = 0; above < row && !watch->is_level[summary]; above++)
        see_level(watch, block_field_at(block, above * block->stride + field));
    bool is_level = watch->is_level[summary];
    watch->is_level[summary] = true; // for any row that follows
    return !is_level;
}

// A total may hold means or shares beside its sums, or have few rows above it.
static void watch_label(TotalsWatch *watch, const Block *block)
{
    size_t row = block->rows - 1;
    while (row && !row_has_number(block, row))
        row--; // a footnote
    if (!row_has_number(block, row))
        return;
    Text label = first_filled_field(block, row);
    bool is_summary = is_summary_row(watch, block, row);
    watch->is_labelled = block_keeps(block, row) && (is_summary || is_total_label(label));
    if (watch->is_labelled)
        error_set(&watch->refusal, STATUS_FAILED,
                  "%s:%zu: the last row is labelled \"%s\", so it is probably a %s of the others\n"
                  "Remove it, or leave it out with --where. If it is data, say --trust=total.",
                  block->file->dialect.name, block_row_line(block, row), SHOWN(label),
                  is_summary ? "summary" : "sum");
}

static bool see_block(void *state, const Block *block, Error *error)
{
    TotalsWatch *watch = state;
    if (!block->rows)
        return true;
    if (!watch->rows)
        watch->fields = summed_fields_of(&block->file->dialect);
    if (!watch->fields.count)
        return true;
    watch_label(watch, block);
    return watch_sums(watch, block, error);
}

static bool end_file(void *state, Error *error)
{
    TotalsWatch *watch = state;
    if (watch->is_labelled) {
        *error = watch->refusal;
        return false;
    }
    memset(watch, 0, sizeof *watch);
    return true;
}

const RowWatch totals_watch = {GUARD_TOTAL, sizeof(TotalsWatch), see_block, end_file};
