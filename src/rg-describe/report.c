#include "report.h"

#include "base/memory.h"
#include "number/date.h"
#include "remarks.h"
#include "term/levels.h"

// For a person.
enum { VALUE_DIGITS = 7, MOMENT_DIGITS = 5, CORRELATION_DECIMALS = 3 };

typedef struct {
    const Survey *survey;
    size_t *group_order;
    Sheet sheet;
    Buffer text;
} Report;

static Report report_start(const Survey *survey, Sheet sheet)
{
    Report report = {survey, levels_sorted(&survey->groups), sheet};
    if (survey->by != NOT_FOUND)
        sheet_add_text(&report.sheet, survey->table->columns[survey->by].name);
    sheet_add_text(&report.sheet, text_of("column"));
    return report;
}

static void report_free(Report *report)
{
    free(report->group_order);
    sheet_free(&report->sheet);
    buffer_free(&report->text);
}

static void start_row(Report *report, size_t group, const Column *column)
{
    if (report->survey->by != NOT_FOUND)
        sheet_add_text(&report->sheet, names_text(&report->survey->groups, group));
    sheet_add_text(&report->sheet, column->name);
}

// 260319 is easier to compare than 2.6032e+05.
static void add_rounded(Sheet *sheet, double value, int digits)
{
    if (sheet->aligned && fabs(value) >= pow(10, digits - 1))
        value = round(value);
    sheet_add_number(sheet, value + 0.0, digits);
}

// A date has a time of day only if some value of its column has.
static void add_value(Report *report, const Summary *summary, double value, int digits)
{
    if (has_unordered_dates(summary))
        value = NAN;
    if (summary->column->type != COLUMN_DATE || !date_is_in_range(value)) {
        add_rounded(&report->sheet, value, digits);
        return;
    }
    report->text.length = 0;
    buffer_put_date(&report->text, value, !summary->numbers.whole);
    sheet_add_heading(&report->sheet, buffer_text(&report->text));
}

static bool add_column(void *context, size_t group, const Summary *summary, Error *error)
{
    (void)error;
    static const char *const type_names[] = {
        [COLUMN_NUMBER] = "number", [COLUMN_DATE] = "date", [COLUMN_TEXT] = "text"};
    Report *report = context;
    Sheet *sheet = &report->sheet;
    const Column *column = summary->column;
    const Figures *numbers = &summary->numbers;
    start_row(report, group, column);
    sheet_add_text(sheet, text_of(type_names[column->type]));
    sheet_add_text(sheet, text_of(column->unit ? column->unit : ""));
    sheet_add_number(sheet, (double)(numbers->count + summary->words.count), 0);
    sheet_add_number(sheet, (double)summary->missing, 0);
    sheet_add_number(sheet, (double)(numbers->distinct + summary->words.distinct), 0);
    add_value(report, summary, numbers->least.value, VALUE_DIGITS);
    add_value(report, summary, numbers->median, VALUE_DIGITS);
    add_value(report, summary, numbers->most.value, VALUE_DIGITS);
    add_value(report, summary, numbers->mean, MOMENT_DIGITS);
    add_rounded(sheet, has_unordered_dates(summary) ? NAN : numbers->sd, MOMENT_DIGITS);
    report->text.length = 0;
    remark_on_values(&report->text, summary);
    remark_on_usefulness(&report->text, summary);
    sheet_add_text(sheet, buffer_text(&report->text));
    sheet_end_row(sheet);
    return true;
}

bool report_columns(const Survey *survey, Sheet sheet, Error *error)
{
    static const char *const figures[] = {"n",      "missing", "distinct", "min",
                                          "median", "max",     "mean",     "sd"};
    Report report = report_start(survey, sheet);
    sheet_add_text(&report.sheet, text_of("type"));
    sheet_add_text(&report.sheet, text_of("unit"));
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        sheet_add_heading(&report.sheet, text_of(figures[i]));
    sheet_add_text(&report.sheet, text_of("remark"));
    sheet_end_row(&report.sheet);
    bool ok = summarise(survey, report.group_order, add_column, &report, error) &&
              sheet_finish(&report.sheet, error);
    report_free(&report);
    return ok;
}

static bool note_distortions(void *context, size_t group, const Summary *summary, Error *error)
{
    (void)error;
    Report *report = context;
    const Survey *survey = report->survey;
    report->text.length = 0;
    remark_on_values(&report->text, summary);
    if (!report->text.length)
        return true;
    context_note(survey->table->context, "%s%s%s: %s", SHOWN(summary->column->name),
                 survey->by == NOT_FOUND ? "" : " of ", SHOWN(names_text(&survey->groups, group)),
                 buffer_string(&report->text));
    return true;
}

static void add_correlation(Report *report, double correlation)
{
    if (!report->sheet.aligned || isnan(correlation)) {
        sheet_add_number(&report->sheet, correlation + 0.0, 0);
        return;
    }
    report->text.length = 0;
    buffer_printf(&report->text, "%.*f", CORRELATION_DECIMALS, correlation);
    sheet_add_heading(&report->sheet, buffer_text(&report->text));
}

static void add_matrix(Report *report, size_t group)
{
    const Survey *survey = report->survey;
    const PairMoments *pairs = survey->pairs + group * pair_count(survey->numeric_count);
    for (size_t j = 0; j < survey->numeric_count; j++) {
        start_row(report, group, &survey->table->columns[survey->numeric[j]]);
        for (size_t k = 0; k < survey->numeric_count; k++)
            add_correlation(report, pair_correlation(&pairs[pair_index(j, k)]));
        sheet_end_row(&report->sheet);
    }
}

bool report_correlations(const Survey *survey, Sheet sheet, Error *error)
{
    Report report = report_start(survey, sheet);
    for (size_t j = 0; j < survey->numeric_count; j++)
        sheet_add_heading(&report.sheet, survey->table->columns[survey->numeric[j]].name);
    sheet_end_row(&report.sheet);
    bool ok = summarise(survey, report.group_order, note_distortions, &report, error);
    for (size_t i = 0; ok && i < survey->groups.count; i++)
        add_matrix(&report, report.group_order[i]);
    ok = ok && sheet_finish(&report.sheet, error);
    report_free(&report);
    return ok;
}
