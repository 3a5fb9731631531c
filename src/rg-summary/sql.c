// One scalar subquery, with a common table expression for each layer of named values. It keeps to
// what SQLite and PostgreSQL share.
#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "steps.h"

static void put_string(Buffer *out, Text text)
{
    buffer_put_delimited(out, text, '\'', '\'');
}

// The caller frees it.
static char *quoted_name(Text name)
{
    Buffer quoted = {0};
    buffer_put_delimited(&quoted, name, '"', '"');
    return buffer_string(&quoted);
}

// SQLite casts any word to 0, so a cell counts only if it equals its own cast.
static void put_number_column(Buffer *out, const RawColumn *source)
{
    const MissingMarks *marks = source->marks;
    char *column = quoted_name(source->header);
    buffer_printf(out, "CASE WHEN %s = CAST(%s AS DOUBLE PRECISION) THEN ", column, column);
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_puts(out, "NULLIF(");
    buffer_printf(out, "CAST(%s AS DOUBLE PRECISION)", column);
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, ", %s)", SHOWN_NUMBER(marks->numbers[i]));
    buffer_printf(out, " ELSE CASE LOWER(CAST(%s AS TEXT))", column);
    buffer_puts(out, " WHEN 'true' THEN 1 WHEN 'false' THEN 0 END END");
    free(column);
}

// A column of text cannot be cast everywhere, so marks that are numbers are matched as text, with
// any zeros after their point.
static void put_label_column(Buffer *out, const RawColumn *source)
{
    const MissingMarks *marks = source->marks;
    char *column = quoted_name(source->header),
         *text = string_printf("TRIM(CAST(%s AS TEXT))", column);
    buffer_printf(out, "CASE WHEN LOWER(%s) NOT IN (''", text);
    for (size_t i = 0; i < marks->word_count; i++) {
        buffer_puts(out, ", LOWER(");
        put_string(out, marks->words[i]);
        buffer_put_char(out, ')');
    }
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, ", '%s'", SHOWN_NUMBER(marks->numbers[i]));
    buffer_put_char(out, ')');
    for (size_t i = 0; i < marks->number_count; i++) {
        double mark = marks->numbers[i];
        buffer_printf(out, " AND RTRIM(%s, '0') <> '%s%s'", text, SHOWN_NUMBER(mark),
                      mark == floor(mark) ? "." : "");
    }
    buffer_printf(out, " THEN %s END", text);
    free(text);
    free(column);
}

static void put_lookup(Buffer *out, const char *text, const char *number, LevelValues levels)
{
    buffer_printf(out, "CASE WHEN %s IS NULL THEN NULL", text ? text : number);
    for (size_t i = 0; i < levels.labels->count; i++) {
        Text label = names_text(levels.labels, i);
        double value;
        if (level_is_number(levels, i, &value)) {
            buffer_printf(out, " WHEN %s = %s", number, SHOWN_NUMBER(value));
        } else if (text) {
            buffer_printf(out, " WHEN %s = ", text);
            put_string(out, label);
        } else {
            continue;
        }
        buffer_puts(out, " THEN ");
        put_constant(out, &sql_language, levels.values[i]);
    }
    if (!isnan(levels.otherwise)) {
        buffer_puts(out, " ELSE ");
        put_constant(out, &sql_language, levels.otherwise);
    }
    buffer_puts(out, " END");
}

static void put_layer(Buffer *out, const Steps *steps, size_t layer)
{
    const char *separator = layer == 1 ? "" : " *,";
    buffer_printf(out, "step_%zu AS (SELECT", layer);
    for (size_t i = 0; i < steps->value_count; i++) {
        const NamedValue *value = &steps->values[i];
        if (value->layer != layer)
            continue;
        buffer_printf(out, "%s\n    %s AS %s", separator, steps_text(steps, value->value),
                      value->name);
        separator = ",";
    }
    if (layer > 1)
        buffer_printf(out, "\n  FROM step_%zu", layer - 1);
    buffer_put_char(out, ')');
}

static bool put_program(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error)
{
    (void)is_label;
    (void)error;
    size_t layers = steps->expressions[result].layer;
    buffer_put_char(out, '(');
    for (size_t layer = 1; layer <= layers; layer++) {
        buffer_puts(out, layer == 1 ? "WITH " : ",\n  ");
        put_layer(out, steps, layer);
    }
    buffer_printf(out, "\n  SELECT %s", steps_text(steps, result));
    if (layers)
        buffer_printf(out, " FROM step_%zu", layers);
    buffer_puts(out, ")\n");
    return true;
}

// The two share no function of dates, but both cast one to ISO text, which these take apart.
#define YEAR "CAST(SUBSTR($1, 1, 4) AS INTEGER)"
#define MONTH "CAST(SUBSTR($1, 6, 2) AS INTEGER)"
#define DAY "CAST(SUBSTR($1, 9, 2) AS INTEGER)"
#define REAL(whole) "CAST(" whole " AS DOUBLE PRECISION)"
#define FIELD(text, place) REAL("'0' || SUBSTR(" text ", " place ")") // 0 if it is absent

// Years start in March, so that a leap day is their last, and each five months have 153 days.
// The divisions are of integers.
#define MARCH_YEAR "(" YEAR " - (14 - " MONTH ") / 12)"
#define DAYS_BEFORE(year) "(" year " * 1461 / 4 - " year " / 100 + " year " / 400)"
#define DAYS                                                                                       \
    "(" DAYS_BEFORE(MARCH_YEAR) " + ((" MONTH " + 9) % 12 * 153 + 2) / 5 + " DAY " - 719469)"
#define DAYS_TO_NEW_YEARS_EVE "(" DAYS_BEFORE("(" YEAR " - 1)") " - 719163)"

#define AFTER_CLOCK "LTRIM(SUBSTR($1, 12), '0123456789:.')"
#define CLOCK "SUBSTR($1, 12, LENGTH(SUBSTR($1, 12)) - LENGTH(" AFTER_CLOCK "))"
#define SECONDS FIELD(CLOCK, "1, 2") " * 3600 + " FIELD(CLOCK, "4, 2") " * 60 + " FIELD(CLOCK, "7")
#define ZONE "REPLACE(TRIM(" AFTER_CLOCK "), ':', '')"
#define ZONE_SECONDS "(" FIELD(ZONE, "2, 2") " * 3600 + " FIELD(ZONE, "4, 2") " * 60)"

// Any other spelling, such as 6:05 PM, is missing rather than misread.
static const char date_check[] =
    "CASE WHEN $1 LIKE '__:__%' AND LTRIM($1, '0123456789:.') = '' THEN '1970-01-01 ' || $1"
    " WHEN $1 LIKE '____-__-__%' AND LTRIM(SUBSTR($1, 1, 10), '0123456789-') = ''"
    " AND (LENGTH($1) = 10 OR SUBSTR($1, 14, 1) = ':')"
    " AND LTRIM(" ZONE ", '+-0123456789') IN ('', 'Z', 'UTC', 'GMT') THEN $1 END";

static const char date_as_days[] =
    "(" DAYS " + (" SECONDS " - CASE SUBSTR(" ZONE ", 1, 1) WHEN '+' THEN " ZONE_SECONDS
    " WHEN '-' THEN -" ZONE_SECONDS " ELSE 0 END) / 86400)";

const Language sql_language = {
    .title = "SQL",
    .template_offset = offsetof(Translations, sql),
    .missing = "NULL",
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
              .hour = FIELD("$1", "12, 2")},
    // SQLite takes the quoted name of a column that is absent for text.
    .absence_guard = "CASE WHEN $1 = $2 THEN NULL ELSE 0 END",
    .put_string = put_string,
    .put_number_column = put_number_column,
    .put_label_column = put_label_column,
    .put_lookup = put_lookup,
    .put_program = put_program,
};
