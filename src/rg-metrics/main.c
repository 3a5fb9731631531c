// rg-metrics: scores, a confusion matrix or a curve, from a table of predictions.
#include "cli/score_options.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "compare.h"
#include "gate.h"
#include "report.h"

#define AT(field) offsetof(Settings, field)
static const Option output_options[] = {
    {"metric", 'm', OPTION_TEXT, AT(metric), "NAME",
     "print only this score, with no name or header"},
    {"compare", 0, OPTION_FLAG, AT(compare), NULL, "print a column of scores for each file"},
    {"require", 0, OPTION_REPEATED, AT(requirements), "TEST",
     "exit with 3 unless, say, 'recall>=0.9'"},
    {"pick", 0, OPTION_TEXT, AT(pick), "GOAL", "choose the threshold: f1, or 'recall>=0.95'"},
    {"confusion", 0, OPTION_OPTIONAL_CHOICE, AT(confusion), "counts|rows|columns",
     "print the confusion matrix"},
    {"curve", 0, OPTION_CHOICE, AT(curve), "roc|pr|calibration", "print a curve"},
    {0},
};

static bool check_settings(const Settings *settings, Error *error)
{
    bool writes_other = settings->confusion || settings->curve;
    if ((settings->metric && writes_other) || (settings->confusion && settings->curve))
        return fail_usage(error,
                          "-m, --confusion and --curve each choose the output, so give only one");
    if (settings->pick && (writes_other || !isnan(settings->score.threshold)))
        return fail_usage(error,
                          "--pick cannot be combined with --threshold, --confusion or --curve");
    if (settings->compare && writes_other)
        return fail_usage(error, "--compare is for scores, not for --confusion or --curve");
    return gate_parse(settings->requirements, error);
}

static bool score(Tally *tally, Metrics *metrics, const Settings *settings, const Condition *pick,
                  Output *output, Error *error)
{
    bool writes_scores = !settings->curve && !settings->confusion;
    if ((writes_scores || settings->requirements.count) &&
        !metrics_compute(metrics, tally, pick, error))
        return false;
    if (!report_write(tally, metrics, settings, output, error))
        return false;
    return gate_check(settings->requirements, tally, metrics, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    if (!check_settings(settings, error))
        return false;
    settings->score.context = &invocation->context;
    settings->score.wants_classes = settings->confusion != 0;
    settings->score.wants_ranking = settings->curve || settings->pick;
    Condition pick;
    if (settings->pick && !pick_parse(&pick, settings->pick, error))
        return false;
    if (settings->compare)
        return compare_files(invocation->operands, settings, settings->pick ? &pick : NULL,
                             invocation->output, error);
    Tally tally;
    Metrics metrics = {0};
    bool ok =
        tally_read(&tally, invocation->operands, &settings->score, error) &&
        score(&tally, &metrics, settings, settings->pick ? &pick : NULL, invocation->output, error);
    metrics_free(&metrics);
    tally_free(&tally);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.score = DEFAULT_SCORE_SETTINGS};
    const OptionGroup groups[] = {{"Output", output_options, &settings},
                                  {"Predictions", score_options, &settings.score},
                                  {"Tables", table_options, &settings.score.table},
                                  {0}};
    const Tool tool = {"rg-metrics",
                       "[FILE]...",
                       "Score predictions against the true values.",
                       "rg-predict pay.model blind.csv | rg-metrics --require 'recall>=0.9'",
                       groups,
                       &settings,
                       run,
                       .most_used = "metric|by|confusion|pick"};
    return tool_main(&tool, argc, argv);
}
