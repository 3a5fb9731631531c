// rg-poisfit: Poisson regression.
#include "cli/likelihood_fitter.h"

int main(int argc, char **argv)
{
    FitOptions options = {.fit.family = &poisson_family};
    const OptionGroup groups[] = {
        {"Fitting", fit_options, &options}, {"", separation_options, &options},
        {"", fitter_options, &options},     {"Folds, to choose a penalty", fold_options, &options},
        {"", path_options, &options},       {"Shards", shard_options, &options},
        {"", round_options, &options},      {0}};
    const Tool tool = {
        "rg-poisfit",
        "[DESIGN]...",
        "Fit a Poisson model of counts to a design.",
        "rg-design -y claims --offset 'log(years)' claims.csv | rg-poisfit > claims.model",
        groups,
        &options,
        run_likelihood_fitter,
        .most_used = "errors|l1|l2"};
    return tool_main(&tool, argc, argv);
}
