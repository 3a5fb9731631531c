#include "batch.h"

#include <ctype.h>

#include "base/memory.h"
#include "distinct.h"
#include "number/number.h"
#include "term/levels.h"

// Fewer values than this are not worth a chunk, nor fewer words a search for repeats.
enum { FEWEST_PACKED = 128, FEWEST_COUNTED = 64 };

// Some of a block's rows.
typedef struct {
    const uint32_t *rows;
    size_t count;
} RowList;

static void make_room(Batch *batch, const Survey *survey, const Block *block)
{
    size_t padded = block_padded_rows(block), values = padded * survey->numeric_count;
    if (!batch->numbers) {
        batch->numbers = NEW(NumberColumn, survey->numeric_count);
        batch->columns = NEW(const double *, survey->numeric_count);
    }
    if (padded > batch->row_capacity) {
        RESERVE(batch->rows, batch->row_capacity, padded);
        RESIZE(batch->group_ends, batch->row_capacity);
        RESIZE(batch->group_of_row, batch->row_capacity);
        RESIZE(batch->word_counts, batch->row_capacity);
    }
    if (values > batch->value_capacity) {
        RESERVE(batch->read, batch->value_capacity, values);
        RESIZE(batch->gathered, batch->value_capacity);
    }
    for (size_t i = 0; i < survey->numeric_count; i++)
        batch->numbers[i] = (NumberColumn){
            .column = survey->numeric[i], .values = batch->read + i * padded, .lenient = true};
}

static Text normalised(Batch *batch, const Block *block, size_t column, Text label)
{
    bool is_code = block_column(block, column)->has_codes;
    return label_or_code_normalised(label, is_code, block->file->dialect.point, &batch->scratch);
}

// A date is named as ISO 8601 has it, which has one spelling for each and sorts by time.
static Text group_name(Batch *batch, const Block *block, size_t column, Text label)
{
    // A fraction of a day is exact to about a microsecond.
    const double least_fraction_of_second = 1e-5;
    const Column *own = block_column(block, column);
    IsoDate date;
    if (own->type != COLUMN_DATE || !date_read(label, own->date_order, &date) ||
        !date_is_in_range(date.days))
        return normalised(batch, block, column, label);
    double seconds = date.days * SECONDS_A_DAY;
    if (fabs(seconds - round(seconds)) > least_fraction_of_second)
        return label; // for the fraction would not be written
    batch->scratch.length = 0;
    buffer_put_date(&batch->scratch, date.days, date.days != floor(date.days));
    return buffer_text(&batch->scratch);
}

// NA among EU and SA.
static bool is_doubtful_mark(const Block *block, size_t row, size_t column)
{
    const char *mark = block_column(block, column)->doubtful_mark;
    return mark && text_is(block_field(block, row, column), mark);
}

static void find_groups(Batch *batch, const Survey *survey, const Block *block)
{
    Text last = {0};
    size_t group = NOT_FOUND;
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;
        Text label = block_label(block, row, survey->by);
        if (!label.length && is_doubtful_mark(block, row, survey->by))
            batch->doubtful_groups++;
        if (group == NOT_FOUND || !text_equal(label, last)) {
            size_t known = batch->groups.count;
            group = names_add(&batch->groups, group_name(batch, block, survey->by, label));
            if (group == known)
                batch->group_ends[group] = 0;
            last = label;
        }
        batch->group_of_row[row] = (uint32_t)group;
        batch->group_ends[group]++;
    }
}

// A counting sort, which keeps each group's rows in order.
static void sort_rows_by_group(Batch *batch, const Survey *survey, const Block *block)
{
    find_groups(batch, survey, block);
    size_t start = 0;
    for (size_t group = 0; group < batch->groups.count; group++) {
        size_t size = batch->group_ends[group];
        batch->group_ends[group] = start;
        start += size;
    }
    for (size_t row = 0; row < block->rows; row++)
        if (block_keeps(block, row))
            batch->rows[batch->group_ends[batch->group_of_row[row]]++] = (uint32_t)row;
}

static void list_rows_as_one_group(Batch *batch, const Block *block)
{
    size_t count = 0;
    for (size_t row = 0; row < block->rows; row++)
        if (block_keeps(block, row))
            batch->rows[count++] = (uint32_t)row;
    if (count)
        names_add(&batch->groups, text_of(""));
    batch->group_ends[0] = count;
}

// Returns how many cells are words.
static size_t put_labels(Batch *batch, const Block *block, size_t column, RowList list,
                         Slice *slice)
{
    Names seen = {0};
    size_t words = 0;
    for (size_t i = 0; i < list.count; i++) {
        Text label = block_label(block, list.rows[i], column);
        if (!label.length) {
            if (is_doubtful_mark(block, list.rows[i], column))
                slice->doubtful++;
            continue;
        }
        words++;
        if (list.count < FEWEST_COUNTED) {
            word_record_put(&batch->words, normalised(batch, block, column, label), 1);
            continue;
        }
        size_t known = seen.count, number = names_add(&seen, label);
        if (number == known)
            batch->word_counts[number] = 0;
        batch->word_counts[number]++;
    }
    for (size_t i = 0; i < seen.count; i++)
        word_record_put(&batch->words, normalised(batch, block, column, names_text(&seen, i)),
                        batch->word_counts[i]);
    names_free(&seen);
    return words;
}

static size_t put_strays(Batch *batch, const Block *block, size_t column, RowList list,
                         const double *values)
{
    const Column *own = block_column(block, column);
    size_t strays = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (!isnan(values[i]))
            continue;
        Text cell = block_label(block, list.rows[i], column);
        // A detection limit is missing too, under --censored missing.
        if (cell.length && !own->style->read(own, cell, block->file->dialect.point, &(double){0})) {
            word_record_put(&batch->words, cell, 1);
            strays++;
        }
    }
    return strays;
}

// Each is put as a word too, by which it is told from the others: as its digits, where those are
// all that the cell has, or else as its value.
static void put_huge_numbers(Batch *batch, const Block *block, size_t column, RowList list,
                             const double *values)
{
    for (size_t i = 0; i < list.count; i++) {
        if (isnan(values[i]) || !is_huge(values[i]))
            continue;
        Text cell = block_field(block, list.rows[i], column);
        NumberString value = number_string(values[i]);
        word_record_put(&batch->words, is_long_number(cell) ? cell : text_of(value.string), 1);
    }
}

static size_t count_doubtful_points(const Block *block, size_t column, RowList list)
{
    const Column *own = block_column(block, column);
    if (!own->doubts_points || block->file->dialect.point != '.')
        return 0;
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        Text cell = block_field(block, list.rows[i], column);
        if (memchr(cell.bytes, '.', cell.length) && own->style->is_doubtful(own, cell))
            count++;
    }
    return count;
}

// Only codes matter, so a fraction or a negative value ends the search, as in most columns at once.
static bool has_leading_zeros(const Block *block, size_t column, RowList list, const double *values)
{
    for (size_t i = 0; i < list.count; i++) {
        if (isnan(values[i]))
            continue;
        if (values[i] < 0 || (!is_huge(values[i]) && values[i] != (double)(int64_t)values[i]))
            return false;
        Text cell = block_field(block, list.rows[i], column);
        if (cell.length > 1 && cell.bytes[0] == '0' && isdigit((unsigned char)cell.bytes[1]))
            return true;
    }
    return false;
}

static void slice_text(Batch *batch, const Block *block, size_t column, RowList list, Slice *slice)
{
    *slice = (Slice){.words_start = batch->words.length};
    slice->missing = list.count - put_labels(batch, block, column, list, slice);
    slice->words_size = batch->words.length - slice->words_start;
}

static void slice_numbers(Batch *batch, const Block *block, const NumberColumn *column,
                          RowList list, double *values, Slice *slice)
{
    *slice = (Slice){.values = values,
                     .count = list.count,
                     .words_start = batch->words.length,
                     .packed_start = batch->packed.length};
    size_t strays = column->strays ? put_strays(batch, block, column->column, list, values) : 0;
    if (is_huge(fmax(-column->extent.least, column->extent.most)))
        put_huge_numbers(batch, block, column->column, list, values);
    slice->words_size = batch->words.length - slice->words_start;
    slice->doubtful = count_doubtful_points(block, column->column, list);
    slice->has_leading_zeros = has_leading_zeros(block, column->column, list, values);
    if (column->gaps)
        slice->count = keep_present(values, list.count);
    slice->missing = list.count - slice->count - strays;
    if (slice->count >= FEWEST_PACKED)
        slice->packing = values_pack(&batch->packed, values, slice->count);
}

// Leaves each column's values in the order of `batch->rows`.
static void gather_numbers(Batch *batch, const Survey *survey, const Block *block)
{
    if (batch->groups.count == 1 && !block->dropped)
        return;
    for (size_t i = 0; i < survey->numeric_count; i++) {
        NumberColumn *column = &batch->numbers[i];
        double *gathered = batch->gathered + (column->values - batch->read);
        for (size_t place = 0; place < batch->group_ends[batch->groups.count - 1]; place++)
            gathered[place] = column->values[batch->rows[place]];
        column->values = gathered;
    }
}

static void slice_group(Batch *batch, const Survey *survey, const Block *block, size_t group)
{
    const Table *table = survey->table;
    size_t start = group ? batch->group_ends[group - 1] : 0;
    RowList list = {batch->rows + start, batch->group_ends[group] - start};
    if (survey->correlates) {
        for (size_t i = 0; i < survey->numeric_count; i++)
            batch->columns[i] = batch->numbers[i].values + start;
        pairs_of_columns(batch->pairs + group * pair_count(survey->numeric_count), batch->columns,
                         survey->numeric_count, list.count, &batch->scratch);
    }
    Slice *slices = batch->slices + group * table->width;
    for (size_t i = 0; i < survey->numeric_count; i++) {
        const NumberColumn *column = &batch->numbers[i];
        slice_numbers(batch, block, column, list, column->values + start, &slices[column->column]);
    }
    for (size_t column = 0; column < table->width; column++) {
        bool is_text = table->columns[column].type == COLUMN_TEXT;
        if (column == survey->by || (is_text && survey->correlates))
            slices[column] = (Slice){0};
        else if (is_text)
            slice_text(batch, block, column, list, &slices[column]);
    }
}

void batch_make(Batch *batch, const Survey *survey, Block *block)
{
    make_room(batch, survey, block);
    block_read_numbers(block, batch->numbers, survey->numeric_count);
    names_free(&batch->groups);
    batch->doubtful_groups = 0;
    if (survey->by == NOT_FOUND)
        list_rows_as_one_group(batch, block);
    else
        sort_rows_by_group(batch, survey, block);

    size_t groups = batch->groups.count;
    size_t pairs = survey->correlates ? groups * pair_count(survey->numeric_count) : 0;
    batch->too_large = pairs > MOST_PAIRS;
    if (batch->too_large || !groups)
        return;
    RESERVE(batch->pairs, batch->pair_capacity, pairs);
    RESERVE(batch->slices, batch->slice_capacity, groups * survey->table->width);
    batch->packed.length = batch->words.length = 0;
    buffer_reserve(&batch->words, 0); // so that slices have somewhere to point
    gather_numbers(batch, survey, block);
    for (size_t group = 0; group < groups; group++)
        slice_group(batch, survey, block, group);
}

void batch_free(Batch *batch)
{
    names_free(&batch->groups);
    free(batch->slices);
    free(batch->pairs);
    buffer_free(&batch->packed);
    buffer_free(&batch->words);
    free(batch->rows);
    free(batch->group_ends);
    free(batch->numbers);
    free(batch->columns);
    free(batch->group_of_row);
    free(batch->word_counts);
    free(batch->read);
    free(batch->gathered);
    buffer_free(&batch->scratch);
}
