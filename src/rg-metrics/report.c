#include "report.h"

#include "base/memory.h"
#include "score/curves.h"

// For a terminal. A threshold has every digit: rounded, it would pick other rows.
enum { SHARE_DIGITS = 4, SCORE_DIGITS = 6, ALL_DIGITS = 17 };

// Scores

// A score or a group that the column lacks is empty.
static void put_score(Sheet *sheet, const Metrics *metrics, Text group_name, Text name)
{
    size_t group = names_find(&metrics->groups, group_name);
    size_t metric = names_find(&metrics->names, name);
    if (group == NOT_FOUND || metric == NOT_FOUND)
        sheet_add_heading(sheet, text_of(""));
    else if (metric == metrics->positive)
        sheet_add_heading(sheet, text_of(metrics->positive_label));
    else
        sheet_add_number(sheet, metrics_value(metrics, group, metric),
                         text_is(name, "threshold") ? ALL_DIGITS : SCORE_DIGITS);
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

// The scores that -m names, in its order, or else all that there are.
static bool list_metrics(const Settings *settings, const Metrics *metrics, Names *listed,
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

typedef struct {
    Sheet sheet;
    const char *by;
    const Metrics *columns;
    Strings headings;
    Names groups, listed;
} ScoreTable;

static void put_row_for_each_metric(ScoreTable *table)
{
    Sheet *sheet = &table->sheet;
    if (table->by)
        sheet_add_text(sheet, text_of(table->by));
    sheet_add_text(sheet, text_of("metric"));
    for (size_t column = 0; column < table->headings.count; column++)
        sheet_add_heading(sheet, text_of(table->headings.items[column]));
    sheet_end_row(sheet);
    for (size_t group = 0; group < table->groups.count; group++) {
        for (size_t i = 0; i < table->listed.count; i++) {
            Text group_name = names_text(&table->groups, group),
                 name = names_text(&table->listed, i);
            if (table->by)
                sheet_add_text(sheet, group_name);
            sheet_add_text(sheet, name);
            for (size_t column = 0; column < table->headings.count; column++)
                put_score(sheet, &table->columns[column], group_name, name);
            sheet_end_row(sheet);
        }
    }
}

// Without groups there is no header, and so a lone score is a bare number.
static void put_column_for_each_metric(ScoreTable *table)
{
    Sheet *sheet = &table->sheet;
    if (table->by) {
        sheet_add_text(sheet, text_of(table->by));
        for (size_t i = 0; i < table->listed.count; i++)
            sheet_add_heading(sheet, names_text(&table->listed, i));
        sheet_end_row(sheet);
    } else {
        sheet->aligned = false;
    }
    for (size_t group = 0; group < table->groups.count; group++) {
        Text group_name = names_text(&table->groups, group);
        if (table->by)
            sheet_add_text(sheet, group_name);
        for (size_t i = 0; i < table->listed.count; i++)
            put_score(sheet, table->columns, group_name, names_text(&table->listed, i));
        sheet_end_row(sheet);
    }
}

static void note_unreachable(const Context *context, const Names *unreachable, const Names *listed)
{
    for (size_t i = 0; i < listed->count; i++)
        if (names_find(unreachable, names_text(listed, i)) != NOT_FOUND)
            context_note(
                context,
                "%s is beyond the range of a double: infinite where too large, empty where too small",
                SHOWN(names_text(listed, i)));
}

bool report_scores(const Metrics *columns, Strings headings, const Settings *settings,
                   Output *output, Error *error)
{
    ScoreTable table = {sheet_open(output, settings->markdown), settings->score.by, columns,
                        headings};
    Metrics all = {0};
    for (size_t column = 0; column < headings.count; column++) {
        names_add_all(&all.names, &columns[column].names);
        names_add_all(&all.unreachable, &columns[column].unreachable);
        names_add_all(&table.groups, &columns[column].groups);
    }
    bool ok = list_metrics(settings, &all, &table.listed, error);
    if (ok) {
        note_unreachable(settings->score.context, &all.unreachable, &table.listed);
        bool is_bare = table.listed.count == 1 && !settings->markdown;
        if (settings->metrics.count && !settings->compare && (table.by || is_bare))
            put_column_for_each_metric(&table);
        else
            put_row_for_each_metric(&table);
        ok = sheet_finish(&table.sheet, error);
    }
    sheet_free(&table.sheet);
    names_free(&table.groups);
    names_free(&table.listed);
    metrics_free(&all);
    return ok;
}

// A confusion matrix, or a curve

typedef struct {
    Sheet sheet;
    Tally *tally;
} Report;

static void start_row(Report *report, size_t group)
{
    if (is_bound(report->tally->predictions.by))
        sheet_add_text(&report->sheet, tally_group_name(report->tally, group));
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

bool report_confusion_or_curve(Tally *tally, const Settings *settings, Output *output, Error *error)
{
    Report report = {sheet_open(output, settings->markdown), tally};
    if (settings->curve && !settings->markdown) // it can be as long as the table
        report.sheet.aligned = false;
    if (settings->score.by)
        sheet_add_text(&report.sheet, text_of(settings->score.by));
    bool ok = true;
    if (settings->confusion)
        put_confusion(&report, settings->confusion);
    else
        ok = put_curve(&report, (CurveKind)settings->curve, error);
    if (ok)
        ok = sheet_finish(&report.sheet, error);
    sheet_free(&report.sheet);
    return ok;
}
