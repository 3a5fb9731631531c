// rg-logfit: logistic regression.
#include "cli/likelihood_fitter.h"

int main(int argc, char **argv)
{
    FitOptions options = {.fit.family = &logistic_family};
    const OptionGroup groups[] = {{"Fitting", fit_options, &options},
                                  {"", logistic_options, &options},
                                  {"", separation_options, &options},
                                  {"", fitter_options, &options},
                                  {"Folds, to choose a penalty", fold_options, &options},
                                  {"", path_options, &options},
                                  {"Shards", shard_options, &options},
                                  {"", round_options, &options},
                                  {0}};
    const Tool tool = {"rg-logfit",
                       "[DESIGN]...",
                       "Fit a logistic model to a design by maximum likelihood.",
                       "rg-design -y pay logs.csv | rg-logfit > pay.model",
                       groups,
                       &options,
                       run_likelihood_fitter,
                       .most_used = "positive|l1|l2"};
    return tool_main(&tool, argc, argv);
}
