// rg-cv: out-of-fold predictions for a design.
#include "base/memory.h"
#include "cli/message.h"
#include "cli/tool.h"
#include "term/levels.h"
#include "validation.h"

enum { DEFAULT_FOLDS = 5 };

typedef struct {
    size_t folds, seed;
    bool contiguous;
    FitSettings fit;
    ScoreOptions score;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option fold_options[] = {
    {"folds", 0, OPTION_COUNT, AT(folds), "K", "how many (default: one a group, or else 5)", 2,
     1e9},
    {"seed", 0, OPTION_COUNT, AT(seed), "N", "which random folds to make (0)", 0, 1e15},
    {"contiguous", 0, OPTION_FLAG, AT(contiguous), NULL, "make each fold a stretch of the rows"},
    {0},
};

static bool check_settings(Settings *settings, Strings operands, Error *error)
{
    FitSettings *fit = &settings->fit;
    int family = operands.count ? choice_number("linfit|logfit", operands.items[0]) : 0;
    if (!family)
        return fail_usage(error, "say which fit to validate: rg-cv linfit or rg-cv logfit");
    fit->linear = family == 1;
    if (fit->linear &&
        (fit->positive || fit->separation || fit->method.balanced || fit->method.firth))
        return fail_usage(error,
                          "--positive, --balanced, --firth and --separation are for rg-cv logfit");
    if (!fit->linear && fit->method.rma)
        return fail_usage(error, "--rma is for rg-cv linfit");
    if (fit->errors && !settings->score.interval)
        return fail_usage(error, "--errors changes no prediction, so it needs --interval");
    if (settings->seed && settings->contiguous)
        return fail_usage(error, "--seed cannot be combined with --contiguous");
    return fit_settings_check(fit, error);
}

// Groups are dealt in sort order, so that their folds do not depend on the order of the rows.
static uint32_t *deal_groups(const Folds *folds, const Names *groups, bool one_each)
{
    uint32_t *dealt = NEW(uint32_t, groups->count), *of_group = NEW(uint32_t, groups->count);
    size_t *sorted = levels_sorted(groups);
    folds_deal(folds, groups->count, 0, groups->count, dealt);
    for (uint32_t i = 0; i < groups->count; i++)
        of_group[folds->contiguous ? i : sorted[i]] = one_each ? i : dealt[i];
    free(sorted);
    free(dealt);
    return of_group;
}

static bool make_folds(Validation *validation, const Settings *settings, Error *error)
{
    const Training *training = &validation->training;
    const Shape *shape = &training->layout.shape;
    size_t units = shape->grouped ? training->layout.groups.count : training->rows;
    size_t count = settings->folds  ? settings->folds
                   : shape->grouped ? larger(units, 2)
                                    : DEFAULT_FOLDS;
    if (units < count)
        return fail(
            error, "%zu folds need as many %s, and there %s %zu\nAsk for fewer with --folds.",
            count, shape->grouped ? "groups" : "complete rows", units == 1 ? "is" : "are", units);
    if ((double)count * (double)(triangle_start(shape->columns) * sizeof(Wide) + sizeof(Model)) >
        (double)spool_budget(0))
        return fail(error,
                    "the sums of %zu folds would not fit in memory\nAsk for fewer with --folds.",
                    count);
    if (settings->seed && shape->grouped && count == units)
        note("--seed has no effect where each group is a fold of its own");
    validation->folds = (Folds){.count = count,
                                .rows = training->rows,
                                .contiguous = settings->contiguous,
                                .seed = settings->seed};
    if (shape->grouped)
        validation->folds.of_group =
            deal_groups(&validation->folds, &training->layout.groups, count == units);
    return true;
}

static bool validate(Validation *validation, const Settings *settings, Error *error)
{
    const Training *training = &validation->training;
    size_t count = validation->folds.count, *classes = NULL, class_count = 0;
    Sums *sums = NEW(Sums, count);
    bool ok = sum_folds(validation, sums, error) &&
              (settings->fit.linear ||
               train_order_classes(&training->layout, &training->sums, settings->fit.positive,
                                   &classes, &class_count, error)) &&
              scorer_init(&validation->scorer, &settings->score, &training->layout, classes,
                          class_count, error) &&
              fit_folds(validation, sums, &settings->fit, error);
    for (size_t fold = 0; fold < count; fold++)
        sums_free(&sums[fold]);
    free(sums);
    free(classes);
    return ok;
}

static bool load(Validation *validation, Settings *settings, Strings paths, Error *error)
{
    // The rows take three quarters of the memory, and the text that goes with them the rest.
    size_t quarter = larger(spool_budget(settings->fit.memory) / 4, 1);
    settings->fit.memory = 3 * quarter;
    validation->carrier = (Carrier){carry_columns, validation};
    validation->scorer =
        (Scorer){.options = settings->score, .layout = &validation->training.layout};
    spool_init(&validation->carrier.spool, quarter);
    Table table;
    Needs needs = {.keep_rows = true, .skip_sums = true, .carrier = &validation->carrier};
    bool ok = training_open(&validation->training, &table, &settings->fit, paths, true, error) &&
              training_load(&validation->training, &table, &needs, error);
    table_close(&table);
    if (ok)
        train_note_levels(&validation->training.layout);
    return ok && training_report_dropped(&validation->training, error);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    Strings operands = invocation->operands;
    if (!check_settings(settings, operands, error))
        return false;
    Validation validation = {0};
    bool ok =
        load(&validation, settings, (Strings){operands.items + 1, operands.count - 1}, error) &&
        make_folds(&validation, settings, error) && validate(&validation, settings, error) &&
        write_predictions(&validation, invocation->output, error);
    for (size_t fold = 0; validation.models && fold < validation.folds.count; fold++)
        model_free(&validation.models[fold]);
    free(validation.models);
    free((uint32_t *)validation.folds.of_group);
    scorer_free(&validation.scorer);
    spool_free(&validation.carrier.spool);
    training_free(&validation.training);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.score = DEFAULT_SCORE_OPTIONS};
    const OptionGroup groups[] = {{"Folds", fold_options, &settings},
                                  {"Fitting", fit_options, &settings.fit},
                                  {"For linfit", linear_options, &settings.fit},
                                  {"For logfit", logistic_options, &settings.fit},
                                  {"Predictions", score_options, &settings.score},
                                  {0}};
    const Tool tool = {
        "rg-cv",
        "linfit|logfit [DESIGN]...",
        "Predict each row of a design from a model that was fitted without it.",
        "rg-design -y DTS -x GR,RHOB --group WELL wells.csv | rg-cv linfit | rg-metrics --by WELL",
        groups,
        &settings,
        run};
    return tool_main(&tool, argc, argv);
}
