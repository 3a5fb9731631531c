#include "remarks.h"

#include "number/number.h"
#include "sniff/nulls.h"
#include "sniff/values.h"

enum {
    // A value that is no customary null may stand apart once or twice as a true outlier.
    FEWEST_REPEATS = 3,
    // Among fewer different values, one that stands apart is likelier a code, as in -1, 0, 1.
    FEWEST_MEASUREMENTS = 5,
    // Among fewer numbers, measurements may well all differ.
    FEWEST_IDENTIFIERS = 20,
};

static Buffer *next_remark(Buffer *out)
{
    if (out->length)
        buffer_puts(out, "; ");
    return out;
}

bool has_unordered_dates(const Summary *summary)
{
    const Column *column = summary->column;
    return column->type == COLUMN_DATE && column->date_order == ORDER_UNKNOWN &&
           summary->words.kinds[WORD_DATE].count;
}

static bool is_likely_null(const Figures *numbers, Extreme end, Extent others)
{
    if (numbers->distinct == 1)
        others = EMPTY_EXTENT;
    if (is_customary_null(end.value)) {
        // Merged files bring two marks, such as -999 and -999.9, and each would hide the other.
        bool has_twin = end.value < end.next && end.next <= -999 && is_customary_null(end.next);
        return has_twin || null_stands_far(end.value, others);
    }
    if (numbers->distinct < FEWEST_MEASUREMENTS || end.value > end.next || end.value >= 0)
        return false;
    if (end.value == -1)
        return end.next >= 0 && (end.count >= FEWEST_REPEATS || end.next > 0);
    bool far_below = end.value < 2 * end.next &&
                     (end.value <= -99 || end.next - end.value > others.most - others.least);
    return end.count >= FEWEST_REPEATS && far_below;
}

static bool remark_on_null(Buffer *out, const Figures *numbers, Extreme end, Extent others)
{
    if (!is_likely_null(numbers, end, others))
        return false;
    buffer_printf(next_remark(out), "likely null: %s in %zu row%s", SHOWN_NUMBER(end.value),
                  end.count, plural(end.count));
    return true;
}

static bool remark_on_null_date(Buffer *out, Extreme end)
{
    if (!is_null_date(end.value) || !date_is_in_range(end.value))
        return false;
    buffer_puts(next_remark(out), "likely null: ");
    buffer_put_date(out, end.value, end.value != floor(end.value));
    buffer_printf(out, " in %zu row%s", end.count, plural(end.count));
    return true;
}

static bool remark_on_null_dates(Buffer *out, const Figures *dates)
{
    bool at_start = remark_on_null_date(out, dates->least);
    bool at_end = dates->distinct > 1 && remark_on_null_date(out, dates->most);
    return at_start || at_end;
}

static bool remark_on_null_numbers(Buffer *out, const Figures *numbers)
{
    // A mark at the other end is not among the values that this one must stand far from.
    Extreme least = numbers->least, most = numbers->most;
    bool many = numbers->distinct > 2;
    double top = many && is_customary_null(most.value) ? most.next : most.value;
    double bottom = many && is_customary_null(least.value) ? least.next : least.value;
    bool at_bottom = remark_on_null(out, numbers, least, (Extent){least.next, top});
    bool at_top =
        numbers->distinct > 1 && remark_on_null(out, numbers, most, (Extent){bottom, most.next});
    return at_bottom || at_top;
}

static void remark_on_extremes(Buffer *out, const Summary *summary)
{
    const Figures *numbers = &summary->numbers;
    bool has_null = summary->column->type == COLUMN_DATE ? remark_on_null_dates(out, numbers)
                                                         : remark_on_null_numbers(out, numbers);
    if (summary->survey->has_totals_row && summary->column->type == COLUMN_NUMBER)
        buffer_puts(next_remark(out), "the table has a row of totals");
    else if (!has_null && numbers->spike_share > 0.5)
        buffer_printf(next_remark(out), "%zu spike%s with %.0f%% of the variance", numbers->spikes,
                      plural(numbers->spikes), floor(100 * numbers->spike_share));
}

// As in: 3 stray words such as 'n.d.'
static void remark_on_kind(Buffer *out, const WordTally *tally, const char *noun, const char *what,
                           const char *option)
{
    if (!tally->count)
        return;
    buffer_printf(next_remark(out), "%zu %s%s%s%s '%s'", tally->count, noun, plural(tally->count),
                  what, tally->distinct > 1 ? " such as" : ":", SHOWN_STRING(tally->example));
    if (option)
        buffer_printf(out, " (see %s)", option);
}

static void remark_on_strays(Buffer *out, const Summary *summary)
{
    const WordTally *kinds = summary->words.kinds;
    remark_on_kind(out, &kinds[WORD_PLAIN], "stray word", "", NULL);
    remark_on_kind(out, &kinds[WORD_LIMIT], "censored value", "", "--censored");
    remark_on_kind(out, &kinds[WORD_WITH_UNIT], "value", " in another unit", NULL);
    remark_on_kind(out, &kinds[WORD_IN_BRACKETS], "value", " in brackets", NULL);
    if (kinds[WORD_IN_BRACKETS].count)
        buffer_puts(out, " (if negative write a minus)");
    if (summary->column->type == COLUMN_DATE)
        remark_on_kind(out, &kinds[WORD_NUMBER], "stray number", "", NULL);
    else if (summary->column->cell_unit)
        remark_on_kind(out, &kinds[WORD_NUMBER], "value", " without the unit", NULL);
    else
        remark_on_kind(out, &kinds[WORD_NUMBER], "value", " with a doubtful mark", "--decimal");
    if (has_unordered_dates(summary))
        buffer_puts(next_remark(out), "day or month may come first (see --dates)");
    else if (summary->column->type == COLUMN_DATE)
        remark_on_kind(out, &kinds[WORD_DATE], "date", " in the other order", NULL);
    else
        remark_on_kind(out, &kinds[WORD_DATE], "stray date", "", NULL);
}

void remark_on_values(Buffer *out, const Summary *summary)
{
    if (summary->column->type == COLUMN_TEXT)
        return;
    if (summary->numbers.count && !has_unordered_dates(summary))
        remark_on_extremes(out, summary);
    remark_on_strays(out, summary);
    if (summary->long_numbers)
        buffer_printf(next_remark(out), "%zu number%s too long to be exact", summary->long_numbers,
                      plural(summary->long_numbers));
    if (summary->doubtful)
        buffer_printf(next_remark(out), "the point may mark thousands in %zu row%s (see --decimal)",
                      summary->doubtful, plural(summary->doubtful));
}

// Whole numbers that are all different, and fill at least half of their range.
static bool numbers_identify(const Figures *numbers)
{
    double range = numbers->most.value - numbers->least.value;
    return numbers->whole && numbers->distinct == numbers->count &&
           range < 2 * (double)numbers->count;
}

static bool is_identifier(const Summary *summary)
{
    const Figures *numbers = &summary->numbers;
    if (summary->column->type == COLUMN_TEXT)
        return looks_like_identifier(summary->words.distinct, summary->words.count);
    if (2 * summary->long_numbers > numbers->count)
        return looks_like_identifier(numbers->distinct, numbers->count);
    return summary->column->type == COLUMN_NUMBER && numbers->count >= FEWEST_IDENTIFIERS &&
           numbers_identify(numbers);
}

static bool looks_like_codes(const Summary *summary)
{
    return summary->column->type == COLUMN_NUMBER && summary->has_leading_zeros &&
           summary->numbers.whole && summary->numbers.least.value >= 0;
}

static void remark_on_labels(Buffer *out, const Summary *summary)
{
    const WordFigures *words = &summary->words;
    const WordTally *kinds = words->kinds;
    if (summary->doubtful)
        buffer_printf(next_remark(out), "%s may be a label in %zu row%s (see --na)",
                      summary->column->doubtful_mark ? summary->column->doubtful_mark
                                                     : "a missing mark",
                      summary->doubtful, plural(summary->doubtful));
    // Most of its different labels are figures, so it was meant to be numbers.
    if (2 * (kinds[WORD_NUMBER].distinct + kinds[WORD_IN_BRACKETS].distinct +
             kinds[WORD_LIMIT].distinct + kinds[WORD_WITH_UNIT].distinct) >
        words->distinct) {
        remark_on_kind(out, &kinds[WORD_NUMBER], "number", " among labels", NULL);
        remark_on_kind(out, &kinds[WORD_IN_BRACKETS], "value", " in brackets", NULL);
        remark_on_kind(out, &kinds[WORD_LIMIT], "censored value", "", "--censored");
        remark_on_kind(out, &kinds[WORD_WITH_UNIT], "value", " with a unit", NULL);
    } else if (words->alike[0]) {
        buffer_printf(next_remark(out), "labels look alike: '%s' and '%s'",
                      SHOWN_STRING(words->alike[0]), SHOWN_STRING(words->alike[1]));
    }
}

void remark_on_usefulness(Buffer *out, const Summary *summary)
{
    size_t present = summary->numbers.count + summary->words.count;
    if (!present)
        buffer_puts(next_remark(out), "empty");
    else if (summary->missing > present)
        buffer_puts(next_remark(out), "mostly missing");
    if (present > 1 && summary->numbers.distinct + summary->words.distinct == 1)
        buffer_puts(next_remark(out), "constant");
    if (is_identifier(summary))
        buffer_puts(next_remark(out), "identifier");
    if (looks_like_codes(summary))
        buffer_puts(next_remark(out), "leading zeros: likely codes (see cat())");
    if (summary->column->type == COLUMN_TEXT)
        remark_on_labels(out, summary);
    size_t unread = summary->survey->unread_rows;
    if (unread && summary->survey->remarks_on_unread_rows)
        buffer_printf(next_remark(out), "the table has %zu bad row%s", unread, plural(unread));
}
