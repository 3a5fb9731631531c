#include "report.h"

#include "base/memory.h"
#include "score/curves.h"

// For a terminal. A threshold has every digit: rounded, it would pick other rows.
enum { SHARE_DIGITS = 4, SCORE_DIGITS = 6, ALL_DIGITS = 17 };

typedef struct {
    Sheet sheet;
    Tally *tally;
} Report;

static void start_row(Report *report, size_t group)
{
    if (is_bound(report->tally->predictions.by))
        sheet_add_text(&report->sheet, tally_group_name(report->tally, group));
}

void report_put_score(Sheet *sheet, const Metrics *metrics, size_t group, size_t metric)
{
    bool is_threshold = text_is(names_text(&metrics->names, metric), "threshold");
    sheet_add_number(sheet, metrics_value(metrics, group, metric),
                     is_threshold ? ALL_DIGITS : SCORE_DIGITS);
}

static void put_value(Report *report, const Metrics *metrics, size_t group, Text name)
{
    size_t metric = names_find(&metrics->names, name);
    if (metric == metrics->positive)
        sheet_add_heading(&report->sheet, tally_class_name(report->tally, 1));
    else
        report_put_score(&report->sheet, metrics, group, metric);
}

void report_note_if_unreachable(const Context *context, const Metrics *metrics, Text name)
{
    if (names_find(&metrics->unreachable, name) != NOT_FOUND)
        context_note(
            context,
            "%s is beyond the range of a double: infinite where too large, empty where too small",
            SHOWN(name));
}

// A comma within parentheses is part of a class's name.
static Text cut_metric(Text *list, const Names *known)
{
    size_t length = 0;
    for (int depth = 0; length < list->length && (depth > 0 || list->bytes[length] != ',');
         length++)
        depth += (list->bytes[length] == '(') - (list->bytes[length] == ')');
    if (names_find(known, *list) != NOT_FOUND)
        length = list->length;
    Text name = {list->bytes, length};
    *list = text_after(*list, smaller(length + 1, list->length));
    return text_trim(name);
}

bool report_list_metrics(const Settings *settings, const Metrics *metrics, Names *listed,
                         Error *error)
{
    if (!settings->metrics.count)
        names_add_all(listed, &metrics->names);
    for (size_t i = 0; i < settings->metrics.count; i++) {
        Text list = text_of(settings->metrics.items[i]);
        do {
            Text name = cut_metric(&list, &metrics->names);
            if (!metrics_find(metrics, name, &(size_t){0}, error))
                return false;
            names_add(listed, name);
        } while (list.length);
    }
    return true;
}

static void put_row_for_each_metric(Report *report, const Metrics *metrics, const Names *listed)
{
    Sheet *sheet = &report->sheet;
    sheet_add_header(sheet, "metric,value", 1);
    for (size_t group = 0; group < report->tally->group_count; group++) {
        for (size_t i = 0; i < listed->count; i++) {
            start_row(report, group);
            sheet_add_text(sheet, names_text(listed, i));
            put_value(report, metrics, group, names_text(listed, i));
            sheet_end_row(sheet);
        }
    }
}

static void put_column_for_each_metric(Report *report, const Metrics *metrics, const Names *listed)
{
    for (size_t i = 0; i < listed->count; i++)
        sheet_add_heading(&report->sheet, names_text(listed, i));
    sheet_end_row(&report->sheet);
    for (size_t group = 0; group < report->tally->group_count; group++) {
        start_row(report, group);
        for (size_t i = 0; i < listed->count; i++)
            put_value(report, metrics, group, names_text(listed, i));
        sheet_end_row(&report->sheet);
    }
}

// A lone score is a bare number, with all its digits.
static void put_lone_metric(Report *report, const Metrics *metrics, Text name)
{
    report->sheet.aligned = false;
    put_value(report, metrics, 0, name);
    sheet_end_row(&report->sheet);
}

static bool put_metrics(Report *report, const Metrics *metrics, const Settings *settings,
                        Error *error)
{
    Names listed = {0};
    bool ok = report_list_metrics(settings, metrics, &listed, error);
    if (ok) {
        if (settings->metrics.count && settings->score.by)
            put_column_for_each_metric(report, metrics, &listed);
        else if (listed.count == 1 && !settings->markdown)
            put_lone_metric(report, metrics, names_text(&listed, 0));
        else
            put_row_for_each_metric(report, metrics, &listed);
        for (size_t i = 0; i < listed.count; i++)
            report_note_if_unreachable(report->tally->context, metrics, names_text(&listed, i));
    }
    names_free(&listed);
    return ok;
}

static double confusion_entry(const Tally *tally, int kind, size_t group, size_t truth,
                              size_t predicted)
{
    double cell = tally_cell(tally, group, truth, predicted);
    switch (kind) {
    case CONFUSION_ROWS: return ratio(cell, tally_actual(tally, group, truth));
    case CONFUSION_COLUMNS: return ratio(cell, tally_predicted(tally, group, predicted));
    default: return cell;
    }
}

static void put_confusion(Report *report, int kind)
{
    Sheet *sheet = &report->sheet;
    const Tally *tally = report->tally;
    size_t classes = tally_class_count(tally);
    sheet_add_text(sheet, text_of("actual"));
    for (size_t predicted = 0; predicted < classes; predicted++)
        sheet_add_heading(sheet, tally_class_name(tally, predicted));
    sheet_end_row(sheet);
    for (size_t group = 0; group < tally->group_count; group++) {
        for (size_t truth = 0; truth < classes; truth++) {
            start_row(report, group);
            sheet_add_text(sheet, tally_class_name(tally, truth));
            for (size_t predicted = 0; predicted < classes; predicted++)
                sheet_add_number(sheet, confusion_entry(tally, kind, group, truth, predicted),
                                 SHARE_DIGITS);
            sheet_end_row(sheet);
        }
    }
}

static void put_point(void *context, size_t group, const double *values, size_t count)
{
    Report *report = context;
    start_row(report, group);
    for (size_t i = 0; i < count; i++)
        sheet_add_number(&report->sheet, values[i], SCORE_DIGITS);
    sheet_end_row(&report->sheet);
}

static bool put_curve(Report *report, CurveKind kind, Error *error)
{
    sheet_add_header(&report->sheet, curve_header(kind), 0);
    return trace_curve(report->tally, kind, put_point, report, error);
}

bool report_write(Tally *tally, const Metrics *metrics, const Settings *settings, Output *output,
                  Error *error)
{
    Report report = {sheet_open(output, settings->markdown), tally};
    if (settings->curve && !settings->markdown) // it can be as long as the table
        report.sheet.aligned = false;
    if (settings->score.by)
        sheet_add_text(&report.sheet, text_of(settings->score.by));
    bool ok = true;
    if (settings->confusion)
        put_confusion(&report, settings->confusion);
    else if (settings->curve)
        ok = put_curve(&report, (CurveKind)settings->curve, error);
    else
        ok = put_metrics(&report, metrics, settings, error);
    if (ok)
        ok = sheet_finish(&report.sheet, error);
    sheet_free(&report.sheet);
    return ok;
}
