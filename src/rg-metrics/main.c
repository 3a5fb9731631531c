// rg-metrics: scores, a confusion matrix or a curve, from a table of predictions.
#include "cli/score_options.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "compare.h"
#include "gate.h"
#include "report.h"

#define AT(field) offsetof(Settings, field)
static const Option output_options[] = {
    {"metric", 'm', OPTION_REPEATED, AT(metrics), "NAME,...",
     "print only these scores; one alone is a bare number"},
    {"compare", 0, OPTION_FLAG, AT(compare), NULL, "score several files on the same rows"},
    {"require", 0, OPTION_REPEATED, AT(requirements), "TEST",
     "exit with 3 unless, say, 'recall>=0.9'"},
    {"pick", 0, OPTION_TEXT, AT(pick), "GOAL",
     "choose the threshold: f1, 'recall>=0.95', 'cost=9*fn+fp'"},
    {"confusion", 0, OPTION_OPTIONAL_CHOICE, AT(confusion), "counts|rows|columns",
     "print the confusion matrix"},
    {"curve", 0, OPTION_CHOICE, AT(curve), "roc|pr|calibration", "print a curve"},
    {"markdown", 0, OPTION_FLAG, AT(markdown), NULL, "write the table in Markdown"},
    {0},
};

static bool check_settings(const Settings *settings, Error *error)
{
    bool writes_other = settings->confusion || settings->curve;
    if ((settings->metrics.count && writes_other) || (settings->confusion && settings->curve))
        return fail_usage(error,
                          "-m, --confusion and --curve each choose the output, so give only one");
    if (settings->pick && (writes_other || !isnan(settings->score.threshold)))
        return fail_usage(error,
                          "--pick cannot be combined with --threshold, --confusion or --curve");
    if (settings->compare && writes_other)
        return fail_usage(error, "--compare is for scores, not for --confusion or --curve");
    return gate_parse(settings->requirements, error);
}

static bool score(Tally *tally, Metrics *metrics, const Settings *settings, const Pick *pick,
                  Output *output, Error *error)
{
    bool writes_scores = !settings->curve && !settings->confusion;
    if ((writes_scores || settings->requirements.count) &&
        !metrics_compute(metrics, tally, pick, NULL, error))
        return false;
    const char *heading = "value";
    bool ok = writes_scores
                  ? report_scores(metrics, (Strings){&heading, 1}, settings, output, error)
                  : report_confusion_or_curve(tally, settings, output, error);
    return ok && gate_check(settings->requirements, tally, metrics, error);
}

static bool mentions(Strings texts, const char *metric)
{
    for (size_t i = 0; i < texts.count; i++)
        if (strstr(texts.items[i], metric))
            return true;
    return false;
}

static bool needs_roc_auc(const Settings *settings)
{
    bool writes_all = !settings->metrics.count && !settings->confusion;
    return writes_all || mentions(settings->metrics, "roc_auc") ||
           mentions(settings->requirements, "roc_auc");
}

static bool score_files(const Settings *settings, const Pick *pick, const Invocation *invocation,
                        Error *error)
{
    if (settings->compare)
        return compare_files(invocation->operands, settings, pick, invocation->output, error);
    Tally tally;
    Metrics metrics = {0};
    bool ok = tally_read(&tally, invocation->operands, &settings->score, error) &&
              score(&tally, &metrics, settings, pick, invocation->output, error);
    metrics_free(&metrics);
    tally_free(&tally);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    if (!check_settings(settings, error))
        return false;
    settings->score.context = &invocation->context;
    settings->score.wants_classes = settings->confusion != 0;
    settings->score.wants_ranking = settings->curve || settings->pick;
    settings->score.wants_class_areas = needs_roc_auc(settings);
    if (!settings->pick)
        return score_files(settings, NULL, invocation, error);
    Pick pick;
    bool ok =
        pick_parse(&pick, settings->pick, error) && score_files(settings, &pick, invocation, error);
    pick_free(&pick);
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
                       .most_used = "metric|by|compare|confusion|pick"};
    return tool_main(&tool, argc, argv);
}
