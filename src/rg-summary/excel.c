// One formula, over the columns of a spreadsheet's table: [@[GR]]. What is missing is an error.
#include <math.h>

#include "base/memory.h"
#include "number/number.h"
#include "steps.h"

// Excel's own.
enum { LONGEST_FORMULA = 8192, MOST_NAMES = 126 };

static void put_string(Buffer *out, Text text)
{
    buffer_put_delimited(out, text, '"', '"');
}

// The caller frees it.
static char *reference_to(Text name)
{
    Buffer reference = {0};
    buffer_puts(&reference, "[@[");
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("[]#'@", name.bytes[i]))
            buffer_put_char(&reference, '\'');
        buffer_put_char(&reference, name.bytes[i]);
    }
    buffer_puts(&reference, "]]");
    return buffer_string(&reference);
}

static void put_number_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    (void)steps;
    const MissingMarks *marks = source->marks;
    char *cell = reference_to(source->header);
    if (source->needs_care)
        buffer_printf(out, "IF(ISLOGICAL(%s),N(%s),", cell, cell);
    buffer_printf(out, "IF(AND(ISNUMBER(%s)", cell);
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, ",%s<>%s", cell, SHOWN_NUMBER(marks->numbers[i]));
    // A spreadsheet shows 8.9%, and holds 0.089.
    buffer_printf(out, "),%s%s,NA())%s", cell, source->is_percent ? "*100" : "",
                  source->needs_care ? ")" : "");
    free(cell);
}

// A spreadsheet's = ignores case, as marks do.
static void put_label_column(Buffer *out, Steps *steps, const RawColumn *source)
{
    (void)steps;
    const MissingMarks *marks = source->marks;
    char *cell = reference_to(source->header);
    buffer_printf(out, "IF(OR(%s={\"\"", cell);
    for (size_t i = 0; i < marks->word_count; i++) {
        buffer_put_char(out, ',');
        put_string(out, marks->words[i]);
    }
    for (size_t i = 0; i < marks->number_count; i++)
        buffer_printf(out, ",%s", SHOWN_NUMBER(marks->numbers[i]));
    buffer_printf(out, "}),NA(),%s&\"\")", cell);
    free(cell);
}

// Opens an IFERROR on the labels of one kind. False if there are none.
static bool put_search(Buffer *out, const char *subject, LevelValues levels, LevelKind kind)
{
    Buffer labels = {0}, values = {0};
    for (size_t i = 0; i < levels.labels->count; i++) {
        Text label = names_text(levels.labels, i);
        double number;
        if (level_kind(levels, i, &number) != kind)
            continue;
        if (values.length) {
            buffer_put_char(&labels, ',');
            buffer_put_char(&values, ',');
        }
        if (kind == LEVEL_NUMBER)
            buffer_put_number(&labels, number);
        else
            put_string(&labels, label);
        buffer_puts(&values, isnan(levels.values[i]) ? "#N/A" : SHOWN_NUMBER(levels.values[i]));
    }
    bool found = values.length > 0;
    if (found && kind != LEVEL_TEXT)
        buffer_printf(out, "IFERROR(INDEX({%s},MATCH(%s,{%s},0)),", buffer_string(&values), subject,
                      buffer_string(&labels));
    else if (found)
        buffer_printf(out, "IFERROR(INDEX({%s},MATCH(TRUE,EXACT(%s,{%s}),0)),",
                      buffer_string(&values), subject, buffer_string(&labels));
    buffer_free(&labels);
    buffer_free(&values);
    return found;
}

// A spreadsheet's = ignores case.
static void put_look_alike_test(Buffer *out, const char *text, LevelValues levels)
{
    buffer_printf(out, "IF(OR(%s={\"\"", text);
    for (size_t i = 0; i < levels.labels->count; i++) {
        buffer_put_char(out, ',');
        put_string(out, names_text(levels.labels, i));
    }
    buffer_puts(out, "}),NA(),");
}

static void put_lookup(Buffer *out, Steps *steps, const char *text, const char *number,
                       LevelValues levels)
{
    (void)steps;
    bool is_open = !isnan(levels.otherwise);
    size_t brackets = is_open ? 1 : 0;
    if (is_open)
        buffer_printf(out, "IF(ISERROR(%s),NA(),", text ? text : number);
    for (LevelKind kind = LEVEL_TEXT; kind <= LEVEL_TRUTH; kind++) {
        const char *subject = kind == LEVEL_NUMBER ? number : text;
        if (subject && put_search(out, subject, levels, kind))
            brackets++;
    }
    if (is_open && text && levels.refuses_look_alikes) {
        put_look_alike_test(out, text, levels);
        brackets++;
    }
    put_constant(out, &excel_language, levels.otherwise);
    while (brackets--)
        buffer_put_char(out, ')');
}

static bool put_program(Buffer *out, const Steps *steps, Expression result, bool is_label,
                        Error *error)
{
    (void)is_label;
    size_t start = out->length;
    buffer_puts(out, steps->value_count ? "=LET(" : "=");
    for (size_t i = 0; i < steps->value_count; i++)
        buffer_printf(out, "%s,%s,", steps->values[i].name,
                      steps_text(steps, steps->values[i].value));
    buffer_printf(out, "%s%s", steps_text(steps, result), steps->value_count ? ")" : "");
    size_t length = out->length - start;
    buffer_put_char(out, '\n');
    if (length > LONGEST_FORMULA || steps->value_count > MOST_NAMES)
        return fail(error,
                    "the formula has %zu characters and %zu names, and Excel takes 8,192 and 126\n"
                    "Export to sql or python, or fit fewer terms.",
                    length, steps->value_count);
    return true;
}

const Language excel_language = {
    .title = "Excel",
    .template_offset = offsetof(Translations, excel),
    .missing = "NA()",
    .name_prefix = "v_", // without its underscore, it would be the name of a cell
    .sum_break = " ",
    .odds = "EXP(MIN($1,700))",
    .lacks_label = "N(ISERROR($1))",
    .choice = {"IFS(", "$1,$2,", "TRUE,NA())"},
    .dates = {.days = "($1-25569)",
              .year = "YEAR($1)",
              .month = "MONTH($1)",
              .day = "DAY($1)",
              .weekday = "WEEKDAY($1,2)",
              .yearday = "(INT($1)-DATE(YEAR($1),1,0))",
              .hour = "HOUR($1)"},
    .put_string = put_string,
    .put_number_column = put_number_column,
    .put_label_column = put_label_column,
    .put_lookup = put_lookup,
    .put_program = put_program,
};
