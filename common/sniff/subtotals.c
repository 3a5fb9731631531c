// The same label may be a level, as a rating of Average is. That shows in a row which bears it and
// does not match, so the verdict waits for the end of the file.
#include "sniff/watches.h"

#include "base/names.h"
#include "sniff/sums.h"

enum {
    TAIL_ROWS = 32,       // kept of each block while no label is in doubt
    MOST_ROWS = 1 << 17,  // kept while one is
    MOST_STEPS = 1 << 20, // of all searches together, for a table that is full of such labels
};

// The label is strong evidence in itself, so the figures need only be somewhat unlikely. A level is
// more often called Average than Total.
static const double most_chance_for_mean = 0.15, most_chance_for_total = 0.5,
                    most_chance_among_ratings = 0.005;

typedef struct {
    bool is_level, is_mean;
    double chance, most_chance; // that all its rows match by accident
    size_t line, rows;          // of the first that matches, and how many rows that covers; or 0
} SummaryLabel;

// Of one file.
typedef struct {
    const TableFile *file;
    SummedFields fields;
    SummedRow *rows; // the latest, without those that have matched
    size_t count, capacity, steps;
    size_t group_start; // among them: after the last label, or at the top; else NOT_FOUND
    Names names;
    SummaryLabel *labels; // in step with them
    size_t in_doubt;      // those that are not known to be levels
} SubtotalsWatch;

// By its last four bytes, which the margin before a block's text makes safe to read.
static inline bool may_be_summary(const char *end)
{
    static const bool can_end[256] = {['l'] = 1, ['L'] = 1, ['e'] = 1, ['E'] = 1, ['n'] = 1,
                                      ['N'] = 1, ['s'] = 1, ['S'] = 1, [':'] = 1};
    static const char endings[][4] = {"otal", "rage", "mean", "tals", "tal:", "age:", "ean:"};
    if (!can_end[(unsigned char)end[-1]])
        return false;
    uint32_t ending;
    memcpy(&ending, end - 4, 4);
    ending |= 0x20202020; // to lower case
    bool found = false;
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        found = found || memcmp(&ending, endings[i], 4) == 0;
    return found;
}

static Text last_word(Text label)
{
    if (label.length && label.bytes[label.length - 1] == ':')
        label.length--;
    size_t start = label.length;
    while (start && !strchr(" -_", label.bytes[start - 1]))
        start--;
    return text_after(label, start);
}

static bool is_summary(Text label)
{
    return may_be_summary(label.bytes + label.length) &&
           text_is_any_of(last_word(label), "total|totals|subtotal|subtotals|average|mean");
}

// The first may hold years or other whole numbers, and yet have "2023 Total".
static bool may_hold_labels(const Block *block, size_t field)
{
    return block->file->dialect.columns[field].type == COLUMN_TEXT ||
           (field == 0 && !text_has_any(block_field_at(block, 0), ".,"));
}

static void look_for_labels(Block *block)
{
    const Dialect *dialect = &block->file->dialect;
    block->has_summary_label = false;
    for (size_t field = 0; field < dialect->width; field++) {
        if (!may_hold_labels(block, field))
            continue;
        const FieldStrip strip = block_strip(block, field, field);
        for (size_t row = 0, rows = block->rows; row < rows; row++)
            if (may_be_summary(strip.text + strip.after[row * strip.stride]) &&
                is_summary(strip_text(strip, row)))
                block->has_summary_label = true;
    }
}

// Empty if the row has none.
static Text label_of_row(const Block *block, size_t row)
{
    const Dialect *dialect = &block->file->dialect;
    for (size_t field = 0; field < dialect->width; field++) {
        Text cell = block_field_at(block, row * block->stride + field);
        if (may_hold_labels(block, field) && is_summary(cell))
            return cell;
    }
    return text_of("");
}

// NaN if some column does not match.
static double chance_of_row(const SubtotalsWatch *watch, const ColumnSummary *above,
                            const SummedRow *row)
{
    double chance = 1;
    for (size_t i = 0; i < watch->fields.count && !isnan(chance); i++)
        if (!isnan(row->values[i]))
            chance *= chance_as_summary(&above[i], row->values[i]);
    return chance;
}

// The least chance with which the row matches some just above it, and their number; or NaN.
static double search_above(SubtotalsWatch *watch, const SummedRow *row, size_t *matched)
{
    ColumnSummary above[MOST_SUMMED_COLUMNS] = {0};
    double least = NAN;
    for (size_t count = 1; count <= watch->count; count++, watch->steps++) {
        size_t first = watch->count - count;
        for (size_t i = 0; i < watch->fields.count; i++)
            column_summary_add(&above[i], watch->rows[first].values[i]);
        double chance = chance_of_row(watch, above, row);
        if (isnan(chance))
            continue;
        // A single row proves nothing, and each other number of rows was one more try.
        double tries = first == watch->group_start ? 1 : (double)(count - 1);
        chance = count == 1 ? 1 : fmin(1, chance * tries);
        if (!(least <= chance)) {
            least = chance;
            *matched = count;
        }
        if (first <= watch->group_start && watch->group_start != NOT_FOUND)
            break;
    }
    return least;
}

static bool follows_rating(const Block *block, size_t row)
{
    for (size_t i = (row - smaller(row, TAIL_ROWS)) * block->stride; i < row * block->stride; i++)
        if (i % block->stride < block->file->dialect.width && is_rating(block_field_at(block, i)))
            return true;
    return false;
}

static SummaryLabel *label_named(SubtotalsWatch *watch, const Block *block, size_t row, Text name)
{
    size_t known = watch->names.count, number = names_add(&watch->names, name);
    if (number == known) {
        bool is_mean = text_is_any_of(last_word(name), "average|mean");
        double most = is_mean ? most_chance_for_mean : most_chance_for_total;
        if (text_is_any_of(name, "average") && follows_rating(block, row))
            most = most_chance_among_ratings;
        APPEND(watch->labels, known,
               (SummaryLabel){.is_mean = is_mean, .chance = 1, .most_chance = most});
        watch->in_doubt++;
    }
    return &watch->labels[number];
}

// Returns whether the row matches those above it.
static bool judge_row(SubtotalsWatch *watch, const Block *block, size_t row, Text name,
                      const SummedRow *values)
{
    SummaryLabel *label = label_named(watch, block, row, name);
    if (label->is_level || watch->steps > MOST_STEPS)
        return false;
    size_t matched = 0;
    double chance = search_above(watch, values, &matched);
    // Rows that have been forgotten might have matched.
    if (isnan(chance) && watch->group_start != NOT_FOUND) {
        label->is_level = true;
        watch->in_doubt--;
    }
    watch->group_start = watch->count;
    if (chance < 1 && block_keeps(block, row)) {
        if (!label->line) {
            label->line = block_row_line(block, row);
            label->rows = matched;
        }
        label->chance *= chance;
    }
    return !isnan(chance);
}

static bool see_block(void *state, const Block *block, Error *error)
{
    (void)error;
    SubtotalsWatch *watch = state;
    if (!watch->file)
        watch->fields = summed_fields_of(&block->file->dialect);
    watch->file = block->file;
    if (!block->rows || watch->steps > MOST_STEPS)
        return true;
    size_t first = 0;
    if (!block->has_summary_label && !watch->in_doubt)
        first = block->rows - smaller(block->rows, TAIL_ROWS);
    if (first || watch->count > MOST_ROWS) {
        watch->count = 0;
        watch->group_start = NOT_FOUND;
    }
    RESERVE(watch->rows, watch->capacity, watch->count + block->rows - first);
    SummedRow *read = watch->rows + watch->count;
    summed_rows_read(read, &watch->fields, block, first, block->rows - first);
    for (size_t row = first; row < block->rows; row++) {
        Text label = block->has_summary_label ? label_of_row(block, row) : text_of("");
        if (!label.length || !judge_row(watch, block, row, label, &read[row - first]))
            watch->rows[watch->count++] = read[row - first];
    }
    return true;
}

static void release(void *state)
{
    SubtotalsWatch *watch = state;
    free(watch->rows);
    free(watch->labels);
    names_free(&watch->names);
    *watch = (SubtotalsWatch){0};
}

static bool end_file(void *state, Error *error)
{
    const SubtotalsWatch *watch = state;
    for (size_t i = 0; i < watch->names.count; i++) {
        const SummaryLabel *label = &watch->labels[i];
        if (label->is_level || label->chance > label->most_chance)
            continue;
        return fail(
            error,
            "%s:%zu: the row labelled \"%s\" holds the %s of the %zu rows above it\n"
            "Remove such rows, or leave them out with --where. If they are data, say --trust=total.",
            watch->file->dialect.name, label->line, SHOWN(names_text(&watch->names, i)),
            label->is_mean ? "means" : "totals", label->rows);
    }
    release(state);
    return true;
}

const RowWatch subtotals_watch = {GUARD_TOTAL, sizeof(SubtotalsWatch), see_block,
                                  end_file,    .release = release,     .look = look_for_labels};
