#include "sniff/sums.h"

#include "csv/numbers.h"
#include "sniff/names.h"

// A group that does not start at the top is looked for this far up. Each row costs as many steps.
enum { LONGEST_GROUP = 64 };

// However coarse the figures, 98 is not the sum of rows that make 100.
static const double most_rounding = 0.01;

// The odds of an accident that we accept for a file. The estimates below are rough, so it was set
// by trial, on random tables of counts, of skewed values and of columns in proportion.
static const double most_chance = 0.001;

// The rows from `first` up to `last`, which may be their total.
typedef struct {
    const SummedRow *rows;
    size_t first, last, columns;
} Group;

SummedFields summed_fields_of(const Dialect *dialect)
{
    SummedFields chosen = {0};
    for (size_t field = 0; field < dialect->width && chosen.count < MOST_SUMMED_COLUMNS; field++) {
        const Column *column = &dialect->columns[field];
        if (column->type == COLUMN_NUMBER && !is_row_index(column->name))
            chosen.fields[chosen.count++] = field;
    }
    return chosen;
}

// A column at a time, as the kernel reads them.
void summed_rows_read(SummedRow *rows, const SummedFields *fields, const Block *block, size_t first,
                      size_t count)
{
    for (size_t done = 0; done < count; done += LONGEST_RUN) {
        for (size_t i = 0; i < fields->count; i++) {
            size_t field = fields->fields[i];
            FieldRun run = block_field_run(block, field, first + done,
                                           smaller(LONGEST_RUN, count - done), NUMBERS_SHORT);
            double values[LONGEST_RUN];
            uint32_t undecided[LONGEST_RUN];
            kernels->read_numbers(&run, values, &EMPTY_EXTENT, &(bool){false}, undecided);
            const MissingMarks *marks = block->file->dialect.columns[field].marks;
            for (size_t row = 0; row < run.count; row++) {
                bool is_plain = !isnan(values[row]) && !marks_have_number(marks, values[row]);
                rows[done + row].values[i] =
                    is_plain ? values[row] : block_number_at(block, first + done + row, field);
            }
        }
    }
}

// The place of the last digit that is not 0, and at most 1. Beyond nine decimals it is no rounding.
static double last_place(double value)
{
    double scale = 1;
    for (int decimals = 0; decimals < 9; decimals++) {
        double scaled = fabs(value) * scale;
        if (fabs(scaled - round(scaled)) <= 1e-14 * scaled) // some units in the last bit
            break;
        scale *= 10;
    }
    return 1 / scale;
}

// The errors of `count` rounded figures add up to sqrt(count / 12) places, and this is 3.5 times
// that. The floor is for the error of our own sum.
static double tolerance(double total, double place, size_t count)
{
    double rounding = fmin(place * sqrt((double)count), most_rounding * fabs(total));
    return fmax(rounding, 1e-9 * fabs(total));
}

bool is_rounded_sum(double total, double sum, size_t count)
{
    return fabs(total - sum) <= tolerance(total, last_place(total), count);
}

bool is_telling_total(double total)
{
    return last_place(total) <= most_rounding * fabs(total);
}

void column_summary_add(ColumnSummary *summary, double value)
{
    if (isnan(value))
        return;
    if (summary->count == 0)
        *summary = (ColumnSummary){.least = value, .most = value, .place = 1};
    summary->sum += value;
    summary->count++;
    summary->least = fmin(summary->least, value);
    summary->most = fmax(summary->most, value);
    summary->place = fmin(summary->place, last_place(value));
}

double chance_as_summary(const ColumnSummary *summary, double value)
{
    double place = last_place(value),
           rounding = tolerance(value, summary->place, (size_t)summary->count);
    double miss = fabs(value - summary->sum);
    if (miss > place / 2 + rounding) {
        miss = fabs(value - summary->sum / summary->count);
        if (!(miss <= place / 2 + rounding / summary->count))
            return NAN;
    }
    double spread = fmax(summary->most, value) - fmin(summary->least, value);
    return fmin(1, fmax(place, 2 * miss) / (spread + place));
}

static double value_at(const Group *group, size_t row, size_t column)
{
    double value = group->rows[row].values[column];
    return isnan(value) ? 0 : value;
}

typedef struct {
    bool adds_up;
    bool is_evidence; // four rows or more have a part in it, and it is larger than each
    double width;     // of the interval in which a value would have passed for the sum
    double height;    // the total over the largest of its rows
} ColumnMatch;

static ColumnMatch match_column(const Group *group, size_t column)
{
    double total = group->rows[group->last].values[column];
    if (isnan(total))
        return (ColumnMatch){.adds_up = true};
    double sum = 0, largest = 0, place = 1;
    size_t parts = 0;
    for (size_t row = group->first; row < group->last; row++) {
        double value = value_at(group, row, column);
        sum += value;
        largest = fmax(largest, fabs(value));
        place = fmin(place, last_place(value));
        if (value != 0)
            parts++;
    }
    place = fmin(place, last_place(total));
    double miss = fabs(total - sum);
    // A total may also be printed with fewer decimals than its rows; and 0.1 + 0.2 - 0.3 is not 0.
    double allowed = fmax(tolerance(total, place, parts), 1e-9 * largest);
    allowed = fmax(allowed, fmin(last_place(total) / 2, most_rounding * fabs(total)));
    return (ColumnMatch){.adds_up = miss <= allowed,
                         .is_evidence = parts >= FEWEST_SUMMED && fabs(total) > largest,
                         .width = place + 2 * miss,
                         .height = fabs(total) / largest};
}

// How far a column strays from being a multiple of another. One that is adds up when that does.
static double spread_about(const Group *group, size_t column, size_t lead)
{
    double ratio = value_at(group, group->last, column) / value_at(group, group->last, lead);
    double squares = 0;
    for (size_t row = group->first; row < group->last; row++) {
        double residual = value_at(group, row, column) - ratio * value_at(group, row, lead);
        squares += residual * residual;
    }
    return sqrt(squares);
}

// That an ordinary row would hit the sum. It must first outgrow the rows, and the odds of that fall
// about as the square of its height even in a heavy tail.
static double chance_of(ColumnMatch match, double total)
{
    return match.width / fabs(total) / (match.height * match.height);
}

static bool is_total(const Group *group)
{
    ColumnMatch matches[MOST_SUMMED_COLUMNS];
    size_t lead = 0, witnesses = 0;
    double chance = INFINITY;
    for (size_t column = 0; column < group->columns; column++) {
        matches[column] = match_column(group, column);
        if (!matches[column].adds_up)
            return false;
        if (!matches[column].is_evidence)
            continue;
        witnesses++;
        double own = chance_of(matches[column], value_at(group, group->last, column));
        if (own < chance) {
            chance = own;
            lead = column;
        }
    }
    if (!witnesses)
        return false;
    double second_chance = 1;
    for (size_t column = 0; column < group->columns; column++)
        if (column != lead && matches[column].is_evidence)
            second_chance =
                fmin(second_chance, matches[column].width / spread_about(group, column, lead));
    chance *= second_chance;
    // Any row could match a group by accident, but only the first few the sum from the top.
    if (group->first > 0)
        return chance * (double)group->last <= most_chance;
    bool is_plain_to_see = witnesses > 1 && matches[lead].height > 2;
    return is_plain_to_see || chance <= most_chance;
}

static bool is_near(double total, double sum)
{
    return fabs(total - sum) <= most_rounding * fabs(total);
}

// A witness is larger than each of its rows, so than the nearest. This spares most rows the search.
static bool may_be_witness(const SummedRow *rows, size_t last, size_t column)
{
    double size = fabs(rows[last].values[column]);
    for (size_t row = last - FEWEST_SUMMED; row < last; row++)
        if (fabs(rows[row].values[column]) >= size)
            return false;
    return size > 0;
}

static size_t search_by_column(Group group, size_t column, const SummedRow *sum_from_top)
{
    double total = group.rows[group.last].values[column], sum = 0;
    if (is_near(total, sum_from_top->values[column]) && is_total(&group))
        return group.last;
    for (size_t count = 1; count < group.last && count <= LONGEST_GROUP; count++) {
        group.first = group.last - count;
        double value = value_at(&group, group.first, column);
        if (fabs(value) >= fabs(total))
            break;
        sum += value;
        if (fabs(sum) > 2 * fabs(total))
            break; // it will hardly come back, and in a rising column this spares the whole search
        if (count >= FEWEST_SUMMED && is_near(total, sum) && is_total(&group))
            return count;
    }
    return 0;
}

size_t rows_summed_by(const SummedRow *rows, size_t last, size_t columns,
                      const SummedRow *sum_from_top)
{
    if (last < FEWEST_SUMMED)
        return 0;
    Group group = {.rows = rows, .last = last, .columns = columns};
    for (size_t column = 0; column < columns; column++) {
        if (!may_be_witness(rows, last, column))
            continue;
        size_t count = search_by_column(group, column, sum_from_top);
        if (count)
            return count;
    }
    return 0;
}
