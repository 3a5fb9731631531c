// rg-cv: out-of-fold predictions for a design.
#include "base/memory.h"
#include "cli/fit_options.h"
#include "cli/predict_options.h"
#include "cli/tool.h"
#include "train/choice.h"
#include "train/classes.h"
#include "train/folding.h"
#include "train/validation.h"
#include "write.h"

typedef struct {
    FitOptions fitting;
    PredictSettings predict;
} Options;

static bool check_options(Options *options, Strings operands, Error *error)
{
    FitSettings *fit = &options->fitting.fit;
    char *program = string_printf("rg-%s", operands.count ? operands.items[0] : "");
    fit->family = family_of_program(text_of(program));
    free(program);
    if (!fit->family)
        return fail_usage(error, "say which fit to validate: rg-cv linfit, logfit or poisfit");
    if ((fit->positive || fit->method.balanced) && fit->family != &logistic_family)
        return fail_usage(error, "--positive and --balanced are for rg-cv logfit");
    if ((options->fitting.separation || fit->method.firth) && !fit->family->separation)
        return fail_usage(error, "--firth and --separation are for rg-cv logfit and poisfit");
    if (fit->method.rma && fit->family != &linear_family)
        return fail_usage(error, "--rma is for rg-cv linfit");
    if (options->fitting.errors && !options->predict.interval)
        return fail_usage(error, "--errors changes no prediction, so it needs --interval");
    fit->method.without_errors = !options->predict.interval;
    return fit_options_check(&options->fitting, error);
}

static bool make_predictor(Validation *validation, const FitSettings *settings, const Sums *all,
                           Error *error)
{
    const Design *design = &validation->training.design;
    if (!check_classes(&validation->training, all, settings, error))
        return false;
    size_t count, *classes = classes_in_order(design, all, settings->positive, &count);
    bool ok =
        predictor_init(&validation->predictor, validation->settings, design, classes, count, error);
    free(classes);
    return ok;
}

static bool check_models(const Validation *validation, Error *error)
{
    for (size_t fold = 0; fold < validation->folds.count; fold++) {
        const Model *model = &validation->models[fold];
        if (model->class_count != 1 && !predictor_accepts(&validation->predictor, model, error)) {
            error_prefix(error, "without fold %zu: ", fold + 1);
            return false;
        }
    }
    return true;
}

static bool fit_folds(Validation *validation, const FitSettings *settings, Error *error)
{
    const Folds *folds = &validation->folds;
    FoldSums sums;
    validation->models = NEW(Model, folds->count);
    bool ok = validation_sum_folds(&sums, &validation->training, folds, error) &&
              make_predictor(validation, settings, &sums.all, error) &&
              validation_fit_folds(validation->models, &validation->training, settings, folds,
                                   &sums, error);
    fold_sums_free(&sums);
    return ok && check_models(validation, error);
}

static void validation_free(Validation *validation)
{
    if (validation->models)
        for (size_t fold = 0; fold < validation->folds.count; fold++)
            model_free(&validation->models[fold]);
    free(validation->models);
    folds_free(&validation->folds);
    predictor_free(&validation->predictor);
    spool_free(&validation->side_text.spool);
    training_free(&validation->training);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Options *options = context;
    FitSettings *settings = &options->fitting.fit;
    Strings operands = invocation->operands;
    if (!check_options(options, operands, error))
        return false;

    // Of the memory, the rows take eleven sixteenths, their text four, and their folds the rest.
    size_t sixteenth = larger(spool_budget(settings->memory) / 16, 1);
    settings->memory = choice_row_memory(settings, 11 * sixteenth);
    bool nested = settings->method.chosen != CHOSEN_NONE;
    Validation validation = {.settings = &options->predict,
                             .side_text = {keep_written_columns, &validation}};
    training_init(&validation.training, settings, &invocation->context);
    spool_init(&validation.side_text.spool, 4 * sixteenth);

    Strings paths = {operands.items + 1, operands.count - 1};
    bool ok = training_read_for_folds(&validation.training, settings, paths, &validation.side_text,
                                      error) &&
              folding_is_affordable(&validation.training, settings, nested, error) &&
              folding_make(&validation.folds, &validation.training, settings, NULL, error) &&
              fit_folds(&validation, settings, error) &&
              write_predictions(&validation, invocation->output, error);
    validation_free(&validation);
    return ok;
}

int main(int argc, char **argv)
{
    Options options = {.fitting.validates = true, .predict = DEFAULT_PREDICT_SETTINGS};
    const OptionGroup groups[] = {{"Folds", fold_options, &options.fitting},
                                  {"Fitting", fit_options, &options.fitting},
                                  {"For linfit", linear_options, &options.fitting},
                                  {"For logfit", logistic_options, &options.fitting},
                                  {"", separation_options, &options.fitting},
                                  {"Predictions", predict_options, &options.predict},
                                  {0}};
    const Tool tool = {
        "rg-cv",
        "linfit|logfit|poisfit [DESIGN]...",
        "Predict each row of a design from a model that was fitted without it.",
        "rg-design -y DTS -x GR,RHOB --group WELL wells.csv | rg-cv linfit | rg-metrics --by WELL",
        groups,
        &options,
        run,
        .most_used = "folds|seed|l1|l2"};
    return tool_main(&tool, argc, argv);
}
