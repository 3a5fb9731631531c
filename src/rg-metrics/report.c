#include "report.h"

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

static void put_value(Report *report, const Metrics *metrics, size_t group, size_t metric)
{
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

static void put_all_metrics(Report *report, const Metrics *metrics)
{
    Sheet *sheet = &report->sheet;
    sheet_add_text(sheet, text_of("metric"));
    sheet_add_heading(sheet, text_of("value"));
    sheet_end_row(sheet);
    for (size_t group = 0; group < report->tally->group_count; group++) {
        for (size_t metric = 0; metric < metrics->names.count; metric++) {
            start_row(report, group);
            sheet_add_text(sheet, names_text(&metrics->names, metric));
            put_value(report, metrics, group, metric);
            sheet_end_row(sheet);
        }
    }
    for (size_t metric = 0; metric < metrics->names.count; metric++)
        report_note_if_unreachable(report->tally->context, metrics,
                                   names_text(&metrics->names, metric));
}

static bool put_one_metric(Report *report, const Metrics *metrics, Text name, Error *error)
{
    size_t metric;
    if (!metrics_find(metrics, name, &metric, error))
        return false;
    if (is_bound(report->tally->predictions.by)) {
        sheet_add_heading(&report->sheet, name);
        sheet_end_row(&report->sheet);
    }
    for (size_t group = 0; group < report->tally->group_count; group++) {
        start_row(report, group);
        put_value(report, metrics, group, metric);
        sheet_end_row(&report->sheet);
    }
    report_note_if_unreachable(report->tally->context, metrics, name);
    return true;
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
    Text headings = text_of(curve_header(kind));
    while (headings.length)
        sheet_add_heading(&report->sheet, text_cut(&headings, ','));
    sheet_end_row(&report->sheet);
    return trace_curve(report->tally, kind, put_point, report, error);
}

// A curve can be as long as the table, and a lone score is a bare number.
static bool should_align(const Settings *settings, const Output *output)
{
    if (settings->curve || (settings->metric && !settings->score.by))
        return false;
    return output_is_terminal(output);
}

bool report_write(Tally *tally, const Metrics *metrics, const Settings *settings, Output *output,
                  Error *error)
{
    Report report = {{.output = output, .aligned = should_align(settings, output)}, tally};
    if (settings->score.by)
        sheet_add_text(&report.sheet, text_of(settings->score.by));
    bool ok = true;
    if (settings->confusion)
        put_confusion(&report, settings->confusion);
    else if (settings->curve)
        ok = put_curve(&report, (CurveKind)settings->curve, error);
    else if (settings->metric)
        ok = put_one_metric(&report, metrics, text_of(settings->metric), error);
    else
        put_all_metrics(&report, metrics);
    if (ok)
        ok = sheet_finish(&report.sheet, error);
    sheet_free(&report.sheet);
    return ok;
}
