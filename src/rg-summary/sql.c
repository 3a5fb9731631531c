// One expression, in what SQLite, PostgreSQL and DuckDB share. If it has named values it is a
// subquery, with a common table expression for each layer of them.
//
// A column's type is not known, and PostgreSQL checks types even in a branch that is never taken.
// But every type can be cast to text, so whatever is not a plain number is read from that.
#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "number/number.h"
#include "steps.h"

static void put_string(Buffer *out, Text text)
{
    buffer_put_delimited(out, text, '\'', '\'');
}

static void put_text_column(Buffer *out, Text header)
{
    buffer_puts(out, "TRIM(CAST(");
    buffer_put_delimited(out, header, '"', '"');
    buffer_puts(out, " AS TEXT))");
}

// As text, a real 0.2 is not above 0.2. SQLite would cast any word to a number, so the text is
// checked first.
static void put_number_from_text(Buffer *out, const char *text)
{
    buffer_printf(out, "CASE LOWER(%s) WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE", text);
    buffer_printf(out, " CASE WHEN LTRIM(%s, '+-.0123456789eE') = ''", text);
    buffer_printf(out, " AND LTRIM(%s, '+-.eE') <> '' AND %s NOT LIKE '%%.%%.%%'", text, text);
    buffer_printf(out, " AND REPLACE(LOWER(%s), 'e-', '') NOT LIKE '_%%-%%'", text);
    buffer_printf(out, " THEN CAST(%s AS DOUBLE PRECISION) END END", text);
}

// POWER makes a double of any number, and in SQLite gives NULL for text that is none.
static void put_number_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    (void)steps;
    const MissingMarks *marks = source->marks;
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_puts(out, "NULLIF(");
    if (source->needs_care) {
        put_number_from_text(out, source->text);
    } else {
        buffer_puts(out, "POWER(");
        buffer_put_delimited(out, source->header, '"', '"');
        buffer_puts(out, ", 1)");
    }
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, ", %s)", SHOWN_NUMBER(marks->numbers[i]));
}

// DuckDB would make a join of each long IN list, and that takes gigabytes on a wide table. So here
// and below, a CASE stands for it. Marks that are numbers may have zeros after their point.
static void put_label_without_marks(Buffer *out, const char *text, const MissingMarks *marks)
{
    buffer_printf(out, "CASE LOWER(%s) WHEN '' THEN NULL", text);
    for (size_t i = 0; i < marks->word_count; i++) {
        buffer_puts(out, " WHEN LOWER(");
        put_string(out, marks->words[i]);
        buffer_puts(out, ") THEN NULL");
    }
    buffer_printf(out, " ELSE CASE WHEN %s <> ''", text);
    for (size_t i = 0; i < marks->number_count; i++) {
        double mark = marks->numbers[i];
        if (mark == floor(mark))
            buffer_printf(out, " AND %s <> '%s'", text, SHOWN_NUMBER(mark));
        buffer_printf(out, " AND RTRIM(%s, '0') <> '%s%s'", text, SHOWN_NUMBER(mark),
                      mark == floor(mark) ? "." : "");
    }
    buffer_printf(out, " THEN %s END END", text);
}

static void put_label_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    (void)steps;
    if (source->needs_care)
        put_label_without_marks(out, source->text, source->marks);
    else
        buffer_puts(out, source->text);
}

// Lookups

// A label that is a number is matched without the zeros at its ends, so that 2.0 and 02 are 2.
// Casting it would be an error for a label such as 3-5.
static void put_subject(Buffer *out, const char *text, LevelKind kind)
{
    if (kind == LEVEL_NUMBER)
        buffer_printf(out,
                      "LTRIM(CASE WHEN %s LIKE '%%_.%%' THEN RTRIM(RTRIM(%s, '0'), '.')"
                      " ELSE NULLIF(%s, '') END, '0')",
                      text, text, text);
    else
        buffer_printf(out, kind == LEVEL_TRUTH ? "LOWER(%s)" : "%s", text);
}

// Opens a CASE on the labels of one kind, up to its ELSE. False if there are none.
static bool put_cases(Buffer *out, const char *text, const char *number, LevelValues levels,
                      LevelKind kind)
{
    bool found = false;
    for (size_t i = 0; i < levels.labels->count; i++) {
        Text label = names_text(levels.labels, i);
        double value;
        if (level_kind(levels, i, &value) != kind || (!text && kind != LEVEL_NUMBER) ||
            (isnan(levels.values[i]) && isnan(levels.otherwise)))
            continue;
        if (!found) {
            buffer_puts(out, "CASE ");
            put_subject(out, text ? text : number, text ? kind : LEVEL_TEXT);
        }
        found = true;
        buffer_puts(out, " WHEN ");
        if (text)
            put_string(out,
                       kind == LEVEL_NUMBER ? text_after(label, strspn(label.bytes, "0")) : label);
        else
            put_constant(out, &sql_language, value);
        buffer_puts(out, " THEN ");
        put_constant(out, &sql_language, levels.values[i]);
    }
    if (found)
        buffer_puts(out, " ELSE ");
    return found;
}

static void put_look_alike_test(Buffer *out, const char *text, LevelValues levels)
{
    buffer_printf(out, "CASE LOWER(RTRIM(%s, '.'))", text);
    for (size_t i = 0; i < levels.labels->count; i++) {
        buffer_puts(out, " WHEN LOWER(RTRIM(");
        put_string(out, names_text(levels.labels, i));
        buffer_puts(out, ", '.')) THEN NULL");
    }
    buffer_puts(out, " ELSE ");
}

static void put_lookup(Buffer *out, Steps *steps, const char *text, const char *number,
                       LevelValues levels)
{
    (void)steps;
    bool is_open = !isnan(levels.otherwise);
    size_t cases = is_open ? 1 : 0;
    if (is_open)
        buffer_printf(out, "CASE WHEN %s IS NOT NULL THEN ", text ? text : number);
    for (LevelKind kind = LEVEL_TEXT; kind <= LEVEL_TRUTH; kind++)
        if (put_cases(out, text, number, levels, kind))
            cases++;
    if (is_open && text && levels.refuses_look_alikes && levels.labels->count) {
        put_look_alike_test(out, text, levels);
        cases++;
    }
    if (cases && !is_open)
        out->length -= strlen(" ELSE ");
    else
        put_constant(out, &sql_language, levels.otherwise);
    while (cases--)
        buffer_puts(out, " END");
}

// The program

// PostgreSQL allows 1,600 columns in a table and 1,664 in a query, which is the fewest of the
// three. Each layer adds to the depth of an expression, of which the other two allow 1,000.
enum { MOST_COLUMNS = 1600, MOST_LAYERS = 100 };

static const char name_prefix[] = "rg_";

// A name within a user's label only keeps a value for longer than it is needed.
static void note_uses(const char *text, size_t layer, size_t *last_uses, size_t count)
{
    for (const char *at = strstr(text, name_prefix); at; at = strstr(at + 1, name_prefix)) {
        size_t number = strtoul(at + strlen(name_prefix), NULL, 10);
        if (number >= 1 && number <= count)
            last_uses[number - 1] = larger(last_uses[number - 1], layer);
    }
}

// Selects the layer's own values, and the earlier ones that are still needed. Returns how many.
// Unless a layer is materialized, PostgreSQL copies each value's text to wherever it is used.
static size_t put_layer(Buffer *out, const Steps *steps, size_t layer, const size_t *last_uses)
{
    size_t columns = 0;
    buffer_printf(out, "%sstep_%zu AS MATERIALIZED (SELECT", layer == 1 ? "(WITH " : ",\n", layer);
    for (size_t i = 0; i < steps->value_count; i++) {
        const NamedValue *value = &steps->values[i];
        const char *comma = columns ? "," : "";
        if (value->layer == layer)
            buffer_printf(out, "%s\n  %s AS %s", comma, steps_text(steps, value->value),
                          value->name);
        else if (value->layer < layer && last_uses[i] > layer)
            buffer_printf(out, "%s %s", comma, value->name);
        else
            continue;
        columns++;
    }
    if (layer > 1)
        buffer_printf(out, "\n  FROM step_%zu", layer - 1);
    buffer_put_char(out, ')');
    return columns;
}

static bool check_names(const Steps *steps, Error *error)
{
    for (size_t i = 0; i < steps->columns.count; i++) {
        Text name = names_text(&steps->columns, i);
        size_t length = strlen(name_prefix);
        if (name.length > length && strncasecmp(name.bytes, name_prefix, length) == 0 &&
            strspn(name.bytes + length, "0123456789") == name.length - length)
            return fail(error,
                        "the export's own values have names such as that of the column %s\n"
                        "Rename the column, and fit again.",
                        SHOWN(name));
    }
    return true;
}

static bool put_program(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error)
{
    (void)is_label;
    size_t layers = steps->expressions[result].layer, columns = steps->columns.count;
    size_t *last_uses = NEW(size_t, steps->value_count);
    for (const NamedValue *v = steps->values; v < steps->values + steps->value_count; v++)
        note_uses(steps_text(steps, v->value), v->layer, last_uses, steps->value_count);
    note_uses(steps_text(steps, result), layers + 1, last_uses, steps->value_count);
    for (size_t layer = 1; layer <= smaller(layers, MOST_LAYERS); layer++)
        columns = larger(columns, put_layer(out, steps, layer, last_uses));
    free(last_uses);
    if (layers)
        buffer_printf(out, "\nSELECT %s FROM step_%zu)\n", steps_text(steps, result), layers);
    else
        buffer_printf(out, "(%s)\n", steps_text(steps, result));
    if (columns > MOST_COLUMNS || layers > MOST_LAYERS)
        return fail(
            error,
            "the query needs %zu columns at once and %zu steps, and databases take 1,600 and 100\n"
            "Export to python, or fit fewer terms.",
            columns, layers);
    return !layers || check_names(steps, error);
}

// Dates

// The three share no function of dates, but each casts one to ISO text, which these take apart.
#define YEAR "CAST(SUBSTR($1, 1, 4) AS INTEGER)"
#define MONTH "CAST(SUBSTR($1, 6, 2) AS INTEGER)"
#define DAY "CAST(SUBSTR($1, 9, 2) AS INTEGER)"
#define REAL(whole) "CAST(" whole " AS DOUBLE PRECISION)"
#define FIELD(text, place) REAL("'0' || SUBSTR(" text ", " place ")") // 0 if it is absent

// Years start in March, so that a leap day is their last, and each five months have 153 days.
// DuckDB does not divide integers as the others do.
#define MARCH_YEAR "(" YEAR " - CASE WHEN " MONTH " < 3 THEN 1 ELSE 0 END)"
#define DAYS_BEFORE(year)                                                                          \
    "(FLOOR(" year " * 365.25) - FLOOR(" year " / 100.0) + FLOOR(" year " / 400.0))"
#define DAYS                                                                                       \
    "(" DAYS_BEFORE(MARCH_YEAR) " + FLOOR(((" MONTH " + 9) % 12 * 153 + 2) / 5.0) + " DAY          \
                                " - 719469)"
#define DAYS_TO_NEW_YEARS_EVE "(" DAYS_BEFORE("(" YEAR " - 1)") " - 719163)"

#define AFTER_CLOCK "LTRIM(SUBSTR($1, 12), '0123456789:.')"
#define CLOCK "SUBSTR($1, 12, LENGTH(SUBSTR($1, 12)) - LENGTH(" AFTER_CLOCK "))"
#define SECONDS FIELD(CLOCK, "1, 2") " * 3600 + " FIELD(CLOCK, "4, 2") " * 60 + " FIELD(CLOCK, "7")
#define ZONE "REPLACE(TRIM(" AFTER_CLOCK "), ':', '')"
#define ZONE_SECONDS "(" FIELD(ZONE, "2, 2") " * 3600 + " FIELD(ZONE, "4, 2") " * 60)"

// Any other spelling, such as 6:05 PM, is missing rather than misread.
static const char date_check[] =
    "CASE WHEN $1 LIKE '__:__%' AND LTRIM($1, '0123456789:.') = '' THEN '1970-01-01 ' || $1"
    " WHEN $1 LIKE '____-__' AND LTRIM($1, '0123456789-') = '' THEN $1 || '-01'"
    " WHEN $1 LIKE '____-__-__%' AND LTRIM(SUBSTR($1, 1, 10), '0123456789-') = ''"
    " AND (LENGTH($1) = 10 OR SUBSTR($1, 14, 1) = ':')"
    " AND LTRIM(" ZONE ", '+-0123456789') IN ('', 'Z', 'UTC', 'GMT') THEN $1 END";

static const char date_as_days[] =
    "(" DAYS " + (" SECONDS " - CASE SUBSTR(" ZONE ", 1, 1) WHEN '+' THEN " ZONE_SECONDS
    " WHEN '-' THEN -" ZONE_SECONDS " ELSE 0 END) / 86400)";

// From days in UTC ($1) and a zone in minutes ($2) to the digits YYYYMMDDHH. Each step is the next
// argument of those after it. The calendar repeats every 400 years, of 146,097 days.
static const char *const calendar_steps[] = {
    "FLOOR($1 * 24 + $2 / 60.0 + 1e-7)",                 // $3: hours, despite rounding
    "(FLOOR($3 / 24) + 719468)",                         // $4: days since 0000-03-01
    "FLOOR((4 * $4 + 3) / 146097)",                      // $5: centuries
    "(4 * ($4 - FLOOR(146097 * $5 / 4)) + 3)",           // $6: quarter days in this one
    "FLOOR(($6 - 1461 * FLOOR($6 / 1461)) / 4)",         // $7: days since 1 March
    "FLOOR((5 * $7 + 2) / 153)",                         // $8: months since March
    ("CAST(CAST((100 * $5 + FLOOR($6 / 1461)) * 1000000" // $9
     " + CASE WHEN $8 < 10 THEN $8 + 3 ELSE $8 + 91 END * 10000"
     " + ($7 - FLOOR((153 * $8 + 2) / 5) + 1) * 100 + $3 - 24 * FLOOR($3 / 24) AS BIGINT) AS TEXT)"),
};

// A timestamp with a zone forgets the zone that it was written in, and is shown in the
// connection's, as in 2024-01-31 18:30:00+02. Text in any other form is as it was written.
#define IS_SHOWN_BY_DATABASE                                                                       \
    "SUBSTR($1, 11, 1) = ' ' AND SUBSTR(" ZONE ", 1, 1) IN ('+', '-') AND SUBSTR(" ZONE            \
    ", 4) <> '00'"

static Expression date_as_written(Steps *steps, Expression date, double zone)
{
    if (isnan(zone))
        return steps_name(
            steps,
            steps_fill(steps, "CASE WHEN NOT (" IS_SHOWN_BY_DATABASE ") THEN $1 END", &date, 1));
    Expression values[2 + COUNT_OF(calendar_steps)];
    values[0] = steps_name(steps, steps_fill(steps, date_as_days, &date, 1));
    values[1] = steps_constant(steps, zone);
    for (size_t i = 2; i < COUNT_OF(values); i++)
        values[i] = steps_name(steps, steps_fill(steps, calendar_steps[i - 2], values, i));
    Expression parts[] = {date, values[COUNT_OF(values) - 1]};
    return steps_name(
        steps, steps_fill(steps,
                          "CASE WHEN " IS_SHOWN_BY_DATABASE
                          " THEN SUBSTR($2, 1, 4) || '-' || SUBSTR($2, 5, 2)"
                          " || '-' || SUBSTR($2, 7, 2) || 'T' || SUBSTR($2, 9, 2) ELSE $1 END",
                          parts, 2));
}

const Language sql_language = {
    .title = "SQL",
    .template_offset = offsetof(Translations, sql),
    .missing = "NULL",
    .name_prefix = name_prefix,
    .fraction_suffix = "e0", // DuckDB's 0.5 is a decimal, whose products overflow
    .sum_break = "\n  ",
    .longest_repeated = 64,
    .odds = "EXP(CASE WHEN $1>700 THEN 700 WHEN $1<-700 THEN -700 ELSE $1 END)",
    .whole_power = "POWER($1,$2)",
    .lacks_label = "CASE WHEN $1 IS NULL THEN 1 ELSE 0 END",
    .as_read = "CAST(CAST($1 AS TEXT) AS DOUBLE PRECISION)", // SQLite's text has 15 digits
    .labels_as_numbers = true,
    .finite = "CASE WHEN ABS($1) < 1e308 THEN $1 END",
    .choice = {"CASE", " WHEN $1 THEN $2", " END"},
    .dates = {.is_text = true,
              .check = date_check,
              .days = date_as_days,
              .year = REAL(YEAR),
              .month = REAL(MONTH),
              .day = REAL(DAY),
              .weekday = REAL("(" DAYS " % 7 + 10) % 7 + 1"), // 1970-01-01 was a Thursday
              .yearday = REAL(DAYS " - " DAYS_TO_NEW_YEARS_EVE),
              .hour = FIELD("$1", "12, 2"),
              .as_written = date_as_written},
    // SQLite takes the quoted name of a column that is absent for text.
    .absence_guard = "CASE WHEN $1 = $2 THEN NULL ELSE 0 END",
    .put_string = put_string,
    .put_text_column = put_text_column,
    .put_number_column = put_number_column,
    .put_label_column = put_label_column,
    .put_lookup = put_lookup,
    .put_program = put_program,
};
