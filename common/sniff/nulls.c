#include "sniff/nulls.h"

#include <stdio.h>

#include "base/memory.h"
#include "number/number.h"

// -99 is the mildest null that needs no more proof than a gap. Measurements often reach anything
// between it and 100.
static const double highest_null = -99;
static const double huge_null = 1e30;

// A value that is no customary null may stand apart once or twice as a true outlier.
enum { FEWEST_REPEATS = 3 };

// Without a model's range, a stream must show this many rows before a value can be far from them.
enum { FEWEST_LIVE_ROWS = 100 };

static bool is_all_nines(double size)
{
    if (size < 9.99 || size >= 1e17 || (uint64_t)size % 10 != 9)
        return false;
    NumberString digits = number_string(size);
    return strspn(digits.string, "9.") == strlen(digits.string);
}

bool is_customary_null(double value)
{
    static const double usual[] = {999.25, 9999.25, 32767, 32768};
    double size = fabs(value);
    if (!isfinite(size))
        return false;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (size == usual[i])
            return true;
    return size >= huge_null || is_all_nines(size);
}

bool is_null_date(double days)
{
    const double start_of_year_2 = -718797, start_of_year_9999 = 2932532;
    return isfinite(days) && (days < start_of_year_2 || days >= start_of_year_9999);
}

// Beside 4.99 or 499, a 9.99 or 999 is the next price on the list.
static bool is_price(double value)
{
    NumberString digits = number_string(value);
    size_t length = strlen(digits.string);
    return value > 0 && length > 2 && strcmp(digits.string + length - 2, "99") == 0;
}

// How many times the size of its neighbour a mark must be. A smooth tail leaves no gap of 2, but a
// short table of small numbers may; and what comes within ten powers of 1e30 is astronomy.
static double far_factor(double mark)
{
    if (fabs(mark) >= huge_null)
        return 1e10;
    return mark > highest_null && mark < 100 ? 5 : 2;
}

bool null_stands_far(double mark, Extent others)
{
    if (others.least > others.most)
        return mark <= -999 && mark > -huge_null;
    if (mark >= others.least && mark <= others.most)
        return false;
    double nearest = mark < others.least ? others.least : others.most;
    if (mark > 0 && mark < huge_null && is_price(nearest))
        return false;
    if (nearest / mark < 1 / far_factor(mark))
        return true;
    // It may also lie between the values and zero, as -999 does above depths of -3000 to -2500.
    bool beyond_their_spread = fabs(nearest - mark) > others.most - others.least;
    return fabs(mark) >= 999 && nearest / mark > 2 && beyond_their_spread;
}

// Keeps the suspect that lies further in the direction, which is -1 or 1. True if that is the new.
static bool keep_outermost(NullSuspect *kept, NullSuspect other, double direction)
{
    if (!other.count)
        return false;
    if (!kept->count || direction * other.value > direction * kept->value) {
        *kept = other;
        return true;
    }
    if (other.value == kept->value)
        kept->count += other.count;
    return false;
}

static bool keep_lowest_mark(NullWatch *watch, NullSuspect mark)
{
    if (mark.count && watch->low_mark.count && mark.value != watch->low_mark.value)
        watch->second_mark = fmin(watch->second_mark, fmax(mark.value, watch->low_mark.value));
    return keep_outermost(&watch->low_mark, mark, -1);
}

// A null is known by its figures in the file. Converting there and back spoils a few bits.
static double as_in_file(Conversion conversion, double value)
{
    if (!conversion.changes || !isfinite(value))
        return value;
    char figures[NUMBER_ROOM];
    snprintf(figures, sizeof figures, "%.12g",
             (value * conversion.divisor - conversion.offset) / conversion.multiplier);
    return strtod(figures, NULL);
}

static bool is_mark_in(const Column *column, double value)
{
    if (column->type == COLUMN_DATE)
        return is_null_date(value);
    return is_customary_null(as_in_file(column->to_wanted_unit, value));
}

// True if the value is a mark that may stand far.
static inline bool add_value(NullWatch *watch, double value, size_t row, const Column *column)
{
    if (!(value < watch->ordinary.least || value > watch->ordinary.most))
        return false;
    if (!is_mark_in(column, value)) {
        extent_include(&watch->ordinary, value);
        return false;
    }
    NullSuspect mark = {.value = value,
                        .conversion = column->to_wanted_unit,
                        .is_date = column->type == COLUMN_DATE,
                        .count = 1,
                        .row = row};
    keep_lowest_mark(watch, mark);
    keep_outermost(&watch->high_mark, mark, 1);
    return true;
}

// The column's own extent may end at a declared mark, or in a dropped row.
static Extent exact_extent(const Block *block, const NumberColumn *column)
{
    const MissingMarks *marks = block->file->marks_of[column->column];
    Extent extent = column->extent;
    if (block->dropped || marks_have_number(marks, extent.least) ||
        marks_have_number(marks, extent.most)) {
        extent = EMPTY_EXTENT;
        kernels->extent_above(column->values, block->rows, -INFINITY, &extent);
    }
    return extent;
}

// Over twice as negative as the next: a smooth tail leaves no such gap.
static bool least_stands_apart(const NullWatch *watch)
{
    return watch->least.value <= highest_null && watch->least.value < 2 * watch->next;
}

static void find_least(NullWatch *watch, const double *values, size_t rows)
{
    NullSuspect *least = &watch->least;
    least->value = watch->ordinary.least;
    least->count = 1;
    // Above half of the highest null, a value can neither be a null nor hide one.
    if (least->value > highest_null / 2)
        return;
    Extent rest = EMPTY_EXTENT;
    least->count = kernels->extent_above(values, rows, least->value, &rest);
    watch->next = rest.least;
    if (least_stands_apart(watch))
        while (least->row + 1 < rows && values[least->row] != least->value)
            least->row++;
}

NullWatch null_watch_of(const Block *block, const NumberColumn *column)
{
    NullWatch watch = EMPTY_NULL_WATCH;
    const Column *own = block_column(block, column->column);
    watch.rows = block->rows;
    watch.least.conversion = own->to_wanted_unit;
    Extent extent = exact_extent(block, column);
    if (is_mark_in(own, extent.least) || is_mark_in(own, extent.most)) {
        for (size_t row = 0; row < block->rows; row++)
            add_value(&watch, column->values[row], row, own);
    } else {
        watch.ordinary = extent;
    }
    if (own->type != COLUMN_DATE && watch.ordinary.least <= watch.ordinary.most)
        find_least(&watch, column->values, block->rows);
    return watch;
}

static void place_suspect(NullSuspect *suspect, const Block *block)
{
    suspect->file = block->file->dialect.name;
    suspect->line = block_row_line(block, suspect->row);
}

static void merge_least(NullWatch *total, const NullWatch *watch, const Block *block)
{
    if (!watch->least.count)
        return;
    total->next = fmin(total->next, watch->next);
    if (total->least.count && total->least.value != watch->least.value)
        total->next = fmin(total->next, fmax(total->least.value, watch->least.value));
    if (keep_outermost(&total->least, watch->least, -1) && least_stands_apart(total))
        place_suspect(&total->least, block);
}

// Finding a line takes a count of all above it, and a mark among ordinary values needs none.
static void place_mark(NullSuspect *mark, Extent ordinary, const Block *block)
{
    if (mark->value < ordinary.least || mark->value > ordinary.most)
        place_suspect(mark, block);
}

void null_watch_merge(NullWatch *total, const NullWatch *watch, const Block *block)
{
    total->rows += watch->rows;
    extent_unite(&total->ordinary, watch->ordinary);
    total->second_mark = fmin(total->second_mark, watch->second_mark);
    if (keep_lowest_mark(total, watch->low_mark))
        place_mark(&total->low_mark, total->ordinary, block);
    if (keep_outermost(&total->high_mark, watch->high_mark, 1))
        place_mark(&total->high_mark, total->ordinary, block);
    merge_least(total, watch, block);
}

static Extent real_values(const NullWatch *watch)
{
    Extent real = watch->ordinary;
    extent_unite(&real, watch->known);
    return real;
}

static bool mark_stands_far(const NullSuspect *mark, Extent real)
{
    if (mark->count && mark->is_date)
        return mark->value < real.least || mark->value > real.most;
    Extent others = {as_in_file(mark->conversion, real.least),
                     as_in_file(mark->conversion, real.most)};
    return mark->count && null_stands_far(as_in_file(mark->conversion, mark->value), others);
}

static bool refuse_null_date(const NullSuspect *null, Text column_name, Error *error)
{
    return fail(error,
                "%s:%zu: column %s: a date in the year %d is like a null\n"
                "If it marks a missing value, name it with --na, as the file spells it. If it is "
                "meant, say --trust=null.",
                null->file, null->line, SHOWN(column_name), null->value < 0 ? 1 : 9999);
}

static bool refuse_null(const NullSuspect *null, Text column_name, Error *error)
{
    if (null->is_date)
        return refuse_null_date(null, column_name, error);
    NumberString value = number_string(as_in_file(null->conversion, null->value));
    return fail(error,
                "%s:%zu: column %s: %s stands %zu time%s, far from every other value, like a null\n"
                "If it marks a missing value, say --na %s. If it is a measurement, say "
                "--trust=null.",
                null->file, null->line, SHOWN(column_name), value.string, null->count,
                plural(null->count), value.string);
}

static const NullSuspect *far_mark(const NullWatch *watch)
{
    if (mark_stands_far(&watch->low_mark, real_values(watch)))
        return &watch->low_mark;
    if (mark_stands_far(&watch->high_mark, real_values(watch)))
        return &watch->high_mark;
    return NULL;
}

static bool least_is_null(const NullWatch *total)
{
    const NullSuspect *least = &total->least;
    // A customary null that has passed for data is the next value as much as any.
    bool mark_is_near = total->low_mark.count && total->low_mark.value > least->value &&
                        2 * total->low_mark.value <= least->value;
    if (mark_is_near || least->value >= total->known.least)
        return false;
    return least_stands_apart(total) && least->count >= FEWEST_REPEATS && !isinf(total->next);
}

// Merged files bring two, such as -999 and -999.9. No measurements end so, however near they come.
static bool ends_in_two_marks(const NullWatch *total)
{
    double second = as_in_file(total->low_mark.conversion, total->second_mark);
    return second <= -999 && second > -huge_null && total->second_mark < real_values(total).least;
}

bool null_watch_judge(const NullWatch *total, Text column_name, Error *error)
{
    const NullSuspect *mark = far_mark(total);
    if (mark)
        return refuse_null(mark, column_name, error);
    if (ends_in_two_marks(total))
        return refuse_null(&total->low_mark, column_name, error);
    return !least_is_null(total) || refuse_null(&total->least, column_name, error);
}

// Whether a value that lies beyond the old end of an extent differs from it by a factor of two.
static bool is_leap(double old_end, double value)
{
    double ratio = value / old_end;
    return !(ratio >= 0.5 && ratio <= 2);
}

// Nearly every block keeps close to what went before, and so cannot hold a far value.
static bool may_leap(const NullWatch *total, const NullWatch *watch, Conversion conversion)
{
    Extent old = real_values(total), reach = watch->ordinary;
    if (watch->low_mark.count) {
        extent_include(&reach, watch->low_mark.value);
        extent_include(&reach, watch->high_mark.value);
    }
    if (reach.least < old.least &&
        is_leap(as_in_file(conversion, old.least), as_in_file(conversion, reach.least)))
        return true;
    return reach.most > old.most &&
           is_leap(as_in_file(conversion, old.most), as_in_file(conversion, reach.most));
}

bool null_watch_judge_so_far(const NullWatch *total, const NullWatch *watch, const Block *block,
                             const NumberColumn *column, Error *error)
{
    const Column *own = block_column(block, column->column);
    size_t first_judged = total->known.least <= total->known.most ? 1 : FEWEST_LIVE_ROWS;
    if (!watch->rows ||
        (total->rows >= first_judged && !may_leap(total, watch, own->to_wanted_unit)))
        return true;
    NullWatch running = *total;
    for (size_t row = 0; row < block->rows; row++) {
        bool is_mark = add_value(&running, column->values[row], row, own);
        running.rows++;
        if (running.rows < first_judged || (running.rows > first_judged && !is_mark))
            continue;
        if (!far_mark(&running))
            continue;
        NullSuspect mark = *far_mark(&running);
        if (!mark.file)
            place_suspect(&mark, block);
        return refuse_null(&mark, own->name, error);
    }
    return true;
}
