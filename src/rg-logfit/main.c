// rg-logfit: logistic regression on a design, or on shards of one.
#include "rounds.h"
#include "train/fitter.h"

static bool run(void *context, const Invocation *invocation, Error *error)
{
    FitSettings *settings = context;
    if (settings->partial)
        output_begin(invocation->output); // or a failed shard would just be missing from the round
    if (!fit_settings_check(settings, error))
        return false;
    if (settings->partial)
        return answer_round(settings, invocation, error);
    if (settings->map)
        return lead_rounds(settings, invocation, error);
    Training training;
    bool ok = fitter_load(&training, settings, invocation->operands, error) &&
              fitter_fit(&training, settings, NULL, invocation->output, error);
    training_free(&training);
    return ok;
}

int main(int argc, char **argv)
{
    FitSettings settings = {.linear = false};
    const OptionGroup groups[] = {
        {"Fitting", fit_options, &settings}, {"", logistic_options, &settings},
        {"", trace_options, &settings},      {"Shards", shard_options, &settings},
        {"", round_options, &settings},      {0}};
    const Tool tool = {"rg-logfit",
                       "[DESIGN]...",
                       "Fit a logistic model to a design by maximum likelihood.",
                       "rg-design -y pay logs.csv | rg-logfit > pay.model",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
