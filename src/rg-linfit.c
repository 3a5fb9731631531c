// rg-linfit: least squares on a design, or on partial fits.
#include "train/fitter.h"
#include "train/partial.h"

typedef struct {
    Training training;
    Roster roster;
} Merger;

static bool take_partial(void *context, const Document *partial, Error *error)
{
    Merger *merger = context;
    bool fresh;
    if (!text_is(document_text(partial, "family"), "linear"))
        return fail(
            error,
            "%s: this partial fit is not a linear one\nA logistic fit takes several rounds: see rg-logfit --map.",
            partial->name);
    return roster_admit(&merger->roster, partial, &fresh, error) &&
           (!fresh || partial_merge_sums(&merger->training, partial, NULL, NULL, error));
}

static bool write_partial(const Merger *merger, const FitSettings *settings, Output *output,
                          Error *error)
{
    Buffer text = {0};
    partial_put_opening(&text, true);
    if (settings->merge)
        roster_put(&text, &merger->roster);
    else
        partial_put_shard(&text, &merger->training, settings->shard);
    partial_put_sums(&text, &merger->training);
    return partial_write(&text, output, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    FitSettings *settings = context;
    if (settings->partial)
        output_begin(invocation->output); // or a failed shard would just be missing from the merge
    if (!fit_settings_check(settings, error))
        return false;
    if (settings->merge && settings->shard)
        return fail_usage(
            error, "--shard cannot be combined with --merge: merged shards keep their own names");
    Merger merger = {0};
    bool ok = settings->merge
                  ? partials_read(invocation->operands, take_partial, &merger, error) &&
                        roster_check_count(&merger.roster, settings->shards, error)
                  : fitter_load(&merger.training, settings, invocation->operands, error);
    ok = ok && (settings->partial
                    ? write_partial(&merger, settings, invocation->output, error)
                    : fitter_fit(&merger.training, settings, NULL, invocation->output, error));
    training_free(&merger.training);
    roster_free(&merger.roster);
    return ok;
}

int main(int argc, char **argv)
{
    FitSettings settings = {.linear = true};
    const OptionGroup groups[] = {
        {"Fitting", fit_options, &settings}, {"", linear_options, &settings},
        {"", trace_options, &settings},      {"Shards", shard_options, &settings},
        {"", merge_options, &settings},      {0}};
    const Tool tool = {"rg-linfit",
                       "[DESIGN]...",
                       "Fit a linear model to a design by least squares.",
                       "rg-design -y DTS -x GR,RHOB wells.csv | rg-linfit > dts.model",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
