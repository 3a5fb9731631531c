#include "sniff/values.h"

#include <ctype.h>

#include "base/memory.h"
#include "sniff/cell.h"
#include "sniff/codes.h"
#include "sniff/figure.h"
#include "sniff/guesses.h"
#include "sniff/styles.h"

enum {
    // A questionnaire offers no more answers; among more values, a band is a stray.
    MOST_BANDS = 16,
};

void column_values_add(ColumnValues *values, const Column *column, Text cell, char point)
{
    if (is_missing(column->marks, cell, point) || text_equal(cell, column->header))
        return;
    names_add(&values->distinct, cell);
    values->cells++;
}

static bool split_number(Text cell, Figure *figure)
{
    static const MissingMarks no_marks = {0};
    return figure_split(cell, figure) && cell_is_number(cell_kind(&no_marks, figure->digits));
}

// 2nd, 3A and 4D are labels.
static bool is_label(const Figure *figure)
{

    if (!figure->unit_touches || text_has_any(figure->digits, ".,"))
        return false;
    if (text_is_any_of(figure->unit, "st|nd|rd|th"))
        return true;
    return figure->unit.length == 1 && isupper((unsigned char)figure->unit.bytes[0]);
}

// The unit that most of the values bear.
typedef struct {
    Text unit;
    size_t bearers;
    size_t with_any; // how many bear this one or another
} LeadingUnit;

static LeadingUnit leading_unit(const Names *distinct)
{
    LeadingUnit leading = {0};
    Names units = {0};
    size_t *bearers = NEW(size_t, distinct->count), most = 0;
    Figure figure;
    for (size_t i = 0; i < distinct->count; i++) {
        if (!split_number(names_text(distinct, i), &figure) || !figure.unit.length)
            continue;
        size_t count = ++bearers[names_add(&units, figure.unit)];
        if (count > most) {
            most = count;
            leading.unit = figure.unit;
        }
        leading.with_any++;
    }
    for (size_t i = 0; i < units.count; i++)
        if (cell_units_agree(names_text(&units, i), leading.unit))
            leading.bearers += bearers[i];
    free(bearers);
    names_free(&units);
    return leading;
}

// What follows a number may be a unit, as in 12 m, or the rest of a label, as in 1 Low and 12b.
static bool bears_a_unit(const Figure *figure, const LeadingUnit *leading)
{
    if (figure->is_money || text_is(figure->unit, "%"))
        return true;
    if (is_label(figure))
        return false;
    if (leading->bearers == leading->with_any)
        return true;
    if (figure->unit_touches && !text_has_any(figure->digits, ".,"))
        return false;
    return 2 * leading->bearers > leading->with_any || unit_is_known(figure->unit);
}

typedef struct {
    size_t bare, with_unit, limits, dates, seasons, bands;
    size_t day_first, month_first;
    bool has_formatting;
    Names words;
    LeadingUnit leading;
} Votes;

// 13-15 yrs and 10+ years.
static bool is_band(Text value)
{
    size_t digits = 0;
    while (digits < value.length && is_digit(value.bytes[digits]))
        digits++;
    Text rest = text_trim(text_after(value, digits));
    return digits && (text_starts(rest, "-") || text_starts(rest, "+"));
}

static void vote_on_date(Votes *votes, Text value)
{
    DateOrder order = date_order_shown(value);
    votes->dates++;
    if (order == DAY_FIRST)
        votes->day_first++;
    if (order == MONTH_FIRST)
        votes->month_first++;
}

static void vote_on(Votes *votes, Text value)
{
    Figure figure;
    if (date_is_season(value))
        votes->seasons++;
    if (date_is_spelt(value)) {
        vote_on_date(votes, value);
        return;
    }
    if (!split_number(value, &figure) ||
        (figure.unit.length && !bears_a_unit(&figure, &votes->leading))) {
        names_add(&votes->words, value);
        if (is_band(value))
            votes->bands++;
        return;
    }
    if (number_kind(value) == CELL_WORD)
        votes->has_formatting = true;
    if (figure.bound)
        votes->limits++;
    if (figure.unit.length)
        votes->with_unit++;
    else if (!figure.bound && !figure.in_brackets && !text_is(value, "0"))
        votes->bare++;
}

static ColumnType winning_type(const Votes *votes, size_t distinct)
{
    size_t words = votes->words.count, numbers = distinct - words - votes->dates;
    if (votes->seasons > 1 && 2 * votes->seasons > distinct)
        return COLUMN_TEXT;
    if (votes->dates > numbers && votes->dates >= words)
        return COLUMN_DATE;
    if (votes->bands && (votes->with_unit || votes->limits) && distinct <= MOST_BANDS)
        return COLUMN_TEXT;
    // With no measurement among them, <=50K and >50K are classes.
    if (votes->limits == numbers)
        return COLUMN_TEXT;
    return words + votes->dates > numbers ? COLUMN_TEXT : COLUMN_NUMBER;
}

// One 12% among plain numbers is a stray, as a word would be.
static void take_cell_unit(Column *column, const Votes *votes)
{
    if (!votes->with_unit || votes->with_unit < votes->bare)
        return;
    Text unit = votes->leading.unit;
    bool is_only_in_cells = !column->unit;
    if (is_only_in_cells)
        column_set_unit(column, unit);
    // In price[USD], $5 is no second unit; but 5 ft is one in depth[m].
    if (unit_is_known(unit) && unit_is_known(text_of(column->unit)))
        unit = text_of(column->unit);
    column->cell_unit = text_copy(unit);
    column->is_money = is_currency(unit);
    // Where prices are in euros, a point often groups thousands, whatever separates the fields.
    if (column->shows_no_mark && text_is_any_of(unit, "\u20ac|EUR"))
        column->doubts_points = true;
    // A later tool may take 5 mg for a label, and that is not the label 5. Cells that are respelt
    // are written without quotes, so a unit that needs them goes into the name.
    if (is_only_in_cells && !text_has_any(unit, "\"\r\n"))
        column->passed_unit = column->cell_unit;
}

// Where the values show both orders, each that is in doubt will be refused.
static void take_date_order(Column *column, const Votes *votes, const Names *distinct)
{
    if (column->date_order != ORDER_UNKNOWN)
        return;
    if (votes->day_first && !votes->month_first)
        column->date_order = DAY_FIRST;
    if (votes->month_first && !votes->day_first)
        column->date_order = MONTH_FIRST;
    if (votes->day_first || votes->month_first)
        return;
    for (size_t i = 0; i < distinct->count; i++)
        if (date_is_reversible(names_text(distinct, i)))
            column->is_unsettled = true;
}

static void take_clock(Column *column, const Names *distinct)
{
    Extent zones = EMPTY_EXTENT;
    for (size_t i = 0; i < distinct->count; i++) {
        Text value = names_text(distinct, i);
        IsoDate date;
        if (!date_read(value, DAY_FIRST, &date) && !date_read(value, MONTH_FIRST, &date))
            continue;
        if (column->clock == CLOCK_NONE)
            column->clock = date.clock;
        if (date.clock == CLOCK_ZONED)
            extent_include(&zones, round((date.as_written - date.days) * SECONDS_A_DAY / 60));
    }
    column->zone_minutes = zones.least == zones.most ? zones.least + 0.0 : NAN;
}

static void describe_text(Column *column, const ColumnValues *values, const Votes *votes)
{
    column->holds_truth = true;
    for (size_t i = 0; i < values->distinct.count && column->holds_truth; i++)
        column->holds_truth = text_is_any_of(names_text(&values->distinct, i), "true|false");
    column->is_one_word = values->distinct.count == 1;
    column->doubtful_mark = mark_like_labels(&votes->words, column->marks);
}

void column_set_type(Column *column, ColumnType type)
{
    static const CellStyle *const styles[] = {
        [COLUMN_NUMBER] = &number_style, [COLUMN_DATE] = &date_style, [COLUMN_TEXT] = &text_style};
    column->type = type;
    column->style = styles[type];
    column->shows_no_value = column->is_unsettled = false;
    if (type != COLUMN_NUMBER)
        column->doubts_points = false;
}

void decide_type(Column *column, const ColumnValues *values)
{
    const Names *distinct = &values->distinct;
    Votes votes = {.leading = leading_unit(distinct)};
    for (size_t i = 0; i < distinct->count; i++)
        vote_on(&votes, names_text(distinct, i));
    bool limits_are_numbers = column->censored && votes.limits == distinct->count;
    column_set_type(column,
                    limits_are_numbers ? COLUMN_NUMBER : winning_type(&votes, distinct->count));
    if (!column->codes_are_known)
        column->has_codes = votes.words.count && votes.bare;
    column->has_formatting = votes.has_formatting;
    if (column->type == COLUMN_NUMBER)
        take_cell_unit(column, &votes);
    else if (column->type == COLUMN_DATE)
        take_date_order(column, &votes, distinct);
    else
        describe_text(column, values, &votes);
    if (column->type == COLUMN_DATE)
        take_clock(column, distinct);
    names_free(&votes.words);
}

bool looks_like_identifier(size_t distinct, size_t count)
{
    enum {
        FEWEST = 20,           // among fewer values, a true category may well have no level twice
        PERCENT_DISTINCT = 90, // short of 100, since names and keys have a few duplicates
    };
    return count >= FEWEST && 100 * distinct >= PERCENT_DISTINCT * count;
}
