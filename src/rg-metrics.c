// rg-metrics: scores, a confusion matrix or a curve, from a table of predictions.
#include "base/memory.h"
#include "cli/grid.h"
#include "cli/tool.h"
#include "score/metrics.h"
#include "table/write.h"

enum { CONFUSION_COUNTS = 1, CONFUSION_ROWS, CONFUSION_COLUMNS };

typedef struct {
    ScoreSettings score;
    const char *metric, *pick;
    Strings requirements;
    int confusion, curve;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option output_options[] = {
    {"metric", 'm', OPTION_TEXT, AT(metric), "NAME", "print only this score, as a bare number"},
    {"require", 0, OPTION_REPEATED, AT(requirements), "TEST",
     "exit with 3 unless, say, 'recall>=0.9'"},
    {"pick", 0, OPTION_TEXT, AT(pick), "GOAL", "choose the threshold: f1, or 'recall>=0.95'"},
    {"confusion", 0, OPTION_OPTIONAL_CHOICE, AT(confusion), "counts|rows|columns",
     "print the confusion matrix"},
    {"curve", 0, OPTION_CHOICE, AT(curve), "roc|pr|calibration", "print a curve"},
    {0},
};

// Rows for a program, or for a person at a terminal.
typedef struct {
    const Tally *tally;
    Output *output;
    bool aligned;
    Grid grid;
    Buffer text;
    Error error;
} Sheet;

static void add_text(Sheet *sheet, Text text)
{
    if (sheet->aligned)
        grid_add_text(&sheet->grid, text);
    else
        buffer_put_cell(&sheet->text, text);
}

static void add_heading(Sheet *sheet, Text text)
{
    if (sheet->aligned)
        grid_add_heading(&sheet->grid, text);
    else
        buffer_put_cell(&sheet->text, text);
}

static void add_number(Sheet *sheet, double value, int digits)
{
    if (sheet->aligned)
        grid_add_number(&sheet->grid, value, digits);
    else
        buffer_put_number_cell(&sheet->text, value);
}

static bool flush(Sheet *sheet)
{
    grid_put(&sheet->text, &sheet->grid);
    if (!sheet->error.status)
        output_write(sheet->output, buffer_text(&sheet->text), &sheet->error);
    sheet->text.length = 0;
    return !sheet->error.status;
}

static void end_row(Sheet *sheet)
{
    enum { ENOUGH = 1 << 18 };
    if (sheet->aligned)
        grid_end_row(&sheet->grid);
    else
        buffer_end_row(&sheet->text);
    if (sheet->text.length > ENOUGH)
        flush(sheet);
}

static void start_row(Sheet *sheet, size_t group)
{
    if (is_bound(sheet->tally->predictions.by))
        add_text(sheet, names_text(&sheet->tally->group_names, group));
}

static bool find_metric(const Metrics *metrics, Text name, size_t *metric, Error *error)
{
    *metric = names_find(&metrics->names, name);
    if (*metric != NOT_FOUND)
        return true;
    Buffer list = {0};
    for (size_t i = 0; i < smaller(metrics->names.count, 20); i++)
        buffer_printf(&list, " %s", names_text(&metrics->names, i).bytes);
    error_set(error, STATUS_USAGE, "these predictions have no score named %s\nThey have:%s",
              SHOWN(name), buffer_string(&list));
    buffer_free(&list);
    return false;
}

static bool put_metrics(Sheet *sheet, const Metrics *metrics, const Settings *settings,
                        Error *error)
{
    size_t only = NOT_FOUND;
    if (settings->metric && !find_metric(metrics, text_of(settings->metric), &only, error))
        return false;
    if (!settings->metric)
        add_text(sheet, text_of("metric"));
    if (!settings->metric || settings->score.by) {
        add_heading(sheet, text_of(settings->metric ? settings->metric : "value"));
        end_row(sheet);
    }
    for (size_t i = 0; i < metrics->count; i++) {
        Text name = names_text(&metrics->names, i % metrics->names.count);
        if (settings->metric && i % metrics->names.count != only)
            continue;
        start_row(sheet, i / metrics->names.count);
        if (!settings->metric)
            add_text(sheet, name);
        add_number(sheet, metrics->values[i],
                   text_is(name, "threshold") ? 17 : 6); // rounded, it would pick other rows
        end_row(sheet);
    }
    return true;
}

static void put_confusion(Sheet *sheet, int kind)
{
    const Tally *tally = sheet->tally;
    size_t count = tally->labels.count;
    add_text(sheet, text_of("actual"));
    for (size_t k = 0; k < count; k++)
        add_heading(sheet, names_text(&tally->labels, tally->order[k]));
    end_row(sheet);
    for (size_t i = 0; i < tally->group_count * count; i++) {
        size_t group = i / count, truth = i % count;
        start_row(sheet, group);
        add_text(sheet, names_text(&tally->labels, tally->order[truth]));
        for (size_t k = 0; k < count; k++) {
            double whole = kind == CONFUSION_ROWS      ? tally_actual(tally, group, truth)
                           : kind == CONFUSION_COLUMNS ? tally_predicted(tally, group, k)
                                                       : 1;
            add_number(sheet, ratio(tally_cell(tally, group, truth, k), whole), 4);
        }
        end_row(sheet);
    }
}

static void put_point(void *context, size_t group, const double *values, size_t count)
{
    start_row(context, group);
    for (size_t i = 0; i < count; i++)
        add_number(context, values[i], 6);
    end_row(context);
}

static bool put_curve(Sheet *sheet, Tally *tally, CurveKind kind, Error *error)
{
    for (Text rest = text_of(curve_header(kind)); rest.length;)
        add_heading(sheet, text_cut(&rest, ','));
    end_row(sheet);
    return trace_curve(tally, kind, put_point, sheet, error);
}

static bool check_requirement(const Tally *tally, const Metrics *metrics, const char *text,
                              Error *error)
{
    Condition condition;
    size_t metric;
    condition_parse(&condition, text);
    if (!find_metric(metrics, condition.metric, &metric, error))
        return false;
    for (size_t group = 0; group < tally->group_count; group++) {
        double value = metrics_value(metrics, group, metric);
        bool grouped = is_bound(tally->predictions.by);
        if (condition_holds(&condition, value))
            continue;
        error_set(error, STATUS_NOT_MET, "%s is not met%s%s: it is %s", SHOWN_STRING(text),
                  grouped ? " in " : "",
                  grouped ? SHOWN(names_text(&tally->group_names, group)) : "",
                  isnan(value) ? "undefined" : SHOWN_NUMBER(value));
        return false;
    }
    return true;
}

static bool report(Tally *tally, const Settings *settings, const Condition *pick, Output *output,
                   Error *error)
{
    Sheet sheet = {tally, output,
                   output_is_terminal(output) && (!settings->metric || settings->score.by)};
    Metrics metrics = {0};
    bool ok = ((settings->curve || settings->confusion) && !settings->requirements.count) ||
              metrics_compute(&metrics, tally, pick, error);
    if (settings->curve)
        sheet.aligned = false; // it can be as long as the table
    if (settings->score.by)
        add_text(&sheet, text_of(settings->score.by));
    if (ok && settings->confusion)
        put_confusion(&sheet, settings->confusion);
    else if (ok)
        ok = settings->curve ? put_curve(&sheet, tally, (CurveKind)settings->curve, error)
                             : put_metrics(&sheet, &metrics, settings, error);
    if (ok && !flush(&sheet)) {
        *error = sheet.error;
        ok = false;
    }
    for (size_t i = 0; ok && i < settings->requirements.count; i++)
        ok = check_requirement(tally, &metrics, settings->requirements.items[i], error);
    grid_put(&sheet.text, &sheet.grid);
    buffer_free(&sheet.text);
    metrics_free(&metrics);
    return ok;
}

static bool check_settings(const Settings *settings, Condition *pick, Error *error)
{
    if ((settings->metric != NULL) + (settings->confusion != 0) + (settings->curve != 0) > 1)
        return fail_usage(error,
                          "-m, --confusion and --curve each choose the output, so give only one");
    if (settings->pick &&
        (settings->confusion || settings->curve || !isnan(settings->score.threshold)))
        return fail_usage(error,
                          "--pick cannot be combined with --threshold, --confusion or --curve");
    for (size_t i = 0; i < settings->requirements.count; i++) {
        Condition condition;
        if (!condition_parse(&condition, settings->requirements.items[i]) ||
            condition.kind == TERM_COLUMN)
            return fail_usage(error,
                              "--require takes a test such as 'recall>=0.9', in quotes, not \"%s\"",
                              SHOWN_STRING(condition.text));
    }
    return !settings->pick || pick_parse(pick, settings->pick, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    Condition pick;
    if (!check_settings(settings, &pick, error))
        return false;
    settings->score.wants_classes = settings->confusion;
    settings->score.wants_ranking = settings->curve || settings->pick;
    Tally tally;
    bool ok = tally_read(&tally, invocation->operands, &settings->score, error) &&
              report(&tally, settings, settings->pick ? &pick : NULL, invocation->output, error);
    tally_free(&tally);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.score = DEFAULT_SCORE_SETTINGS};
    const OptionGroup groups[] = {{"Output", output_options, &settings},
                                  {"Predictions", prediction_options, &settings.score},
                                  {"Tables", table_options, &settings.score.table},
                                  {0}};
    const Tool tool = {"rg-metrics",
                       "[FILE]...",
                       "Score predictions against the true values.",
                       "rg-predict pay.model blind.csv | rg-metrics --require 'recall>=0.9'",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
