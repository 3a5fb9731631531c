// rg-linfit: least squares on a design, or on partial fits.
#include "base/memory.h"
#include "cli/fit_by.h"
#include "cli/fitter.h"
#include "cli/tool.h"
#include "train/load.h"

typedef struct {
    const FitOptions *options;
    Training training;
    ShardList merged;
} Input;

static bool merge_partial(void *context, const Document *partial, Error *error)
{
    Input *input = context;
    const FitSettings *settings = &input->options->fit;
    if (!text_is(document_text(partial, "family"), settings->family->name))
        return fail(
            error,
            "%s: this partial fit is not a linear one\nA logistic fit takes several rounds: see rg-logfit --map.",
            partial->name);
    bool fresh;
    if (!shard_list_admit(&input->merged, partial, input->training.context, &fresh, error))
        return false;
    if (!fresh)
        return true;
    ColumnMap map;
    bool ok = partial_merge(&input->training, partial, settings->no_bias, &map, error);
    free(map.columns);
    return ok;
}

static bool read_input(Input *input, Strings paths, Error *error)
{
    const FitOptions *options = input->options;
    if (!options->merge)
        return training_read(&input->training, &options->fit, paths, error);
    return partials_read(paths, merge_partial, input, error) &&
           shard_list_check_count(&input->merged, options->shards, error);
}

static bool write_partial(const Input *input, Output *output, Error *error)
{
    Buffer text = {0};
    partial_put_opening(&text, &input->training);
    if (input->options->merge)
        shard_list_put(&text, &input->merged);
    else
        shard_put(&text, &input->training, input->options->shard);
    partial_put_sums(&text, &input->training);
    partial_put_end(&text);
    return output_write_and_free(output, &text, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    FitOptions *options = context;
    if (options->partial)
        output_begin(invocation->output); // or a failed shard would just be missing from the merge
    if (!fit_options_check(options, error))
        return false;
    if (options->fit.by)
        return fit_by_group(options, invocation, error);
    if (options->fit.method.chosen != CHOSEN_NONE)
        return fitter_choose_and_fit(options, invocation, error);
    Input input = {.options = options};
    training_init(&input.training, &options->fit, &invocation->context);
    input.training.is_shard = options->partial;
    bool ok = read_input(&input, invocation->operands, error);
    if (ok && options->partial)
        ok = write_partial(&input, invocation->output, error);
    else if (ok)
        ok = fitter_fit(&input.training, options, NULL, invocation->output, error);
    training_free(&input.training);
    shard_list_free(&input.merged);
    return ok;
}

int main(int argc, char **argv)
{
    FitOptions options = {.fit.family = &linear_family};
    const OptionGroup groups[] = {
        {"Fitting", fit_options, &options}, {"", linear_options, &options},
        {"", fitter_options, &options},     {"Folds, to choose a penalty", fold_options, &options},
        {"", path_options, &options},       {"Shards", shard_options, &options},
        {"", merge_options, &options},      {0}};
    const Tool tool = {"rg-linfit",
                       "[DESIGN]...",
                       "Fit a linear model to a design by least squares.",
                       "rg-design -y DTS -x GR,RHOB wells.csv | rg-linfit > dts.model",
                       groups,
                       &options,
                       run,
                       .most_used = "errors|l1|l2"};
    return tool_main(&tool, argc, argv);
}
