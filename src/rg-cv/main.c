// rg-cv: out-of-fold predictions for a design.
#include "base/memory.h"
#include "cli/fit_options.h"
#include "cli/predict_options.h"
#include "cli/tool.h"
#include "train/choice.h"
#include "train/classes.h"
#include "train/folding.h"
#include "train/held_out.h"
#include "write.h"

typedef struct {
    FitOptions fitting;
    PredictSettings predict;
    const char *forward;
} Options;

static const Option forward_options[] = {
    {"forward", 0, OPTION_TEXT, offsetof(Options, forward), "COL",
     "predict only from earlier values of this kept column"},
    {0},
};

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
    if (!fit_options_check(&options->fitting, error))
        return false;
    Feature forward = {"--forward", options->forward && fit->method.chosen == CHOSEN_NONE};
    Feature seed = {"--seed", fit->folds.seed != 0};
    Feature contiguous = {"--contiguous", fit->folds.contiguous};
    return EXCLUDES(error, forward, seed, contiguous);
}

static bool make_predictor(void *context, const Sums *all, Error *error)
{
    Validation *validation = context;
    const Design *design = &validation->training.design;
    if (!check_classes(&validation->training, all, validation->fit, error))
        return false;
    size_t count, *classes = classes_in_order(design, all, validation->fit->positive, &count);
    bool ok =
        predictor_init(&validation->predictor, validation->settings, design, classes, count, error);
    free(classes);
    return ok;
}

// Each fold's model finds its own error on a new group, as a fitter would.
static void prepare_interval(void *context, const FoldFit *fit)
{
    const Validation *validation = context;
    HeldOutBasis basis = {&validation->training, fit->settings, fit->least_rmse, &fit->held_out};
    held_out_describe(fit->model, fit->problem, &basis);
}

static bool take_batch(void *context, const FoldBatch *batch, Error *error)
{
    Validation *validation = context;
    for (size_t fold = batch->span.first; fold < batch->span.end; fold++) {
        const Model *model = &batch->models[fold - batch->span.first];
        if (model->design && model->class_count != 1 &&
            !predictor_accepts(&validation->predictor, model, error)) {
            error_prefix(error, "without fold %zu: ", fold_number(&validation->folds, fold));
            return false;
        }
    }
    return write_predictions(validation, batch, error);
}

static void validation_free(Validation *validation)
{
    folds_free(&validation->folds);
    predictor_free(&validation->predictor);
    spool_free(&validation->side_text.spool);
    spool_free(&validation->earlier);
    training_free(&validation->training);
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Options *options = context;
    FitSettings *settings = &options->fitting.fit;
    Strings operands = invocation->operands;
    if (!check_options(options, operands, error))
        return false;

    // Of the memory, the rows take ten sixteenths, their text two, their predictions one, and their
    // folds about one. The folds' sums take two; or if no limit is given, as much as they need.
    size_t sixteenth = larger(spool_budget(settings->memory) / 16, 1);
    Validation validation = {&options->predict, settings,
                             .side_text = {keep_written_columns, &validation},
                             .output = invocation->output};
    CrossValidation job = {&validation.training,
                           settings,
                           &validation.folds,
                           settings->memory ? 2 * sixteenth : spool_budget(0),
                           &invocation->context,
                           make_predictor,
                           options->predict.interval == INTERVAL_PREDICTION ? prepare_interval
                                                                            : NULL,
                           take_batch,
                           &validation};
    settings->memory = choice_row_memory(settings, 10 * sixteenth);
    training_init(&validation.training, settings, &invocation->context);
    spool_init(&validation.side_text.spool, 2 * sixteenth);
    spool_init(&validation.earlier, sixteenth);

    Strings paths = {operands.items + 1, operands.count - 1};
    bool ok = training_read_to_validate(&validation.training, settings, paths, options->forward,
                                        &validation.side_text, error) &&
              folding_is_affordable(&validation.training, settings, true, error) &&
              folding_of_roster(&validation.folds, &validation.training, settings, error) &&
              cross_validate(&job, error);
    if (ok)
        note_row_counts(&validation);
    validation_free(&validation);
    return ok;
}

int main(int argc, char **argv)
{
    Options options = {.fitting.validates = true, .predict = DEFAULT_PREDICT_SETTINGS};
    const OptionGroup groups[] = {{"Folds", fold_options, &options.fitting},
                                  {"", forward_options, &options},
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
        .most_used = "folds|seed|forward|l1|l2"};
    return tool_main(&tool, argc, argv);
}
