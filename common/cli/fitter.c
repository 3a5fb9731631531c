#include "cli/fitter.h"

#include "base/memory.h"
#include "cli/progress.h"
#include "csv/write.h"
#include "model/report.h"
#include "train/choice.h"
#include "train/classes.h"
#include "train/describe.h"
#include "train/folding.h"
#include "train/health.h"
#include "train/held_out.h"
#include "train/load.h"
#include "train/remarks.h"
#include "train/train.h"

typedef struct {
    Output *output; // or NULL
    Buffer text;
    Error error;
} Trace;

static bool flush_trace(Trace *trace)
{
    if (trace->output && !trace->error.status)
        output_write(trace->output, buffer_text(&trace->text), &trace->error);
    trace->text.length = 0;
    return !trace->error.status;
}

static void observe_iteration(void *context, size_t iteration, double loss)
{
    enum { ENOUGH = 1 << 16 };
    Trace *trace = context;
    progress_iterating(iteration, loss);
    if (!trace->output)
        return;
    if (!iteration) { // a solver that starts afresh replaces the few steps before it
        trace->text.length = 0;
        buffer_puts(&trace->text, "iteration,loss\n");
    }
    buffer_put_number_cell(&trace->text, (double)iteration);
    buffer_put_number_cell(&trace->text, loss);
    buffer_end_row(&trace->text);
    if (trace->text.length > ENOUGH)
        flush_trace(trace);
}

// The trace of a fit that failed is the one most worth seeing, so it is kept either way.
static bool solve_with_trace(PosedProblem *posed, Model *model, const char *path, Error *error)
{
    Trace trace = {.output = path ? output_open(path, error) : NULL};
    if (path && !trace.output)
        return false;
    posed->problem.observer = (IterationObserver){observe_iteration, &trace};
    bool solved = train_solve(&posed->problem, model, error);
    posed->problem.observer = (IterationObserver){0};

    bool traced = !trace.output || (flush_trace(&trace) && output_keep(trace.output, &trace.error));
    buffer_free(&trace.text);
    if (solved && !traced)
        *error = trace.error;
    return solved && traced;
}

static bool write_model(Model *model, const Context *context, Output *output, Error *error)
{
    if (model_rows(model) * model->fit.root.width > LARGEST_STORED_ROOT) {
        context_note(
            context,
            "the covariance is too large to store, so rg-predict --interval, --influence and rg-summary's tests will refuse this model");
        root_free(&model->fit.root);
        root_free(&model->fit.bread);
    }
    Buffer text = {0};
    if (output_is_terminal(output))
        report_put(&text, model);
    else
        model_put(&text, model);
    return output_write_and_free(output, &text, error);
}

static bool write_path(const Path *path, Output *output, Error *error)
{
    Buffer text = {0};
    buffer_puts(&text, "penalty,loss,std_error,nonzero\n");
    for (size_t i = 0; i < path->count; i++) {
        const PathPoint *point = &path->points[i];
        buffer_put_number_cell(&text, point->penalty);
        buffer_put_number_cell(&text, point->loss);
        buffer_put_number_cell(&text, point->std_error);
        buffer_put_number_cell(&text, (double)point->nonzero);
        buffer_end_row(&text);
    }
    return output_write_and_free(output, &text, error);
}

// Gives the training its sums, and the options their penalty.
static bool choose(Training *training, FitOptions *options, double *least_rmse, Error *error)
{
    FitSettings *settings = &options->fit;
    Output *output = options->path ? output_open(options->path, error) : NULL;
    if (options->path && !output)
        return false;
    if (!folding_is_affordable(training, settings, false, error))
        return false;

    Choice choice = {.counts_nonzero = output != NULL, .finds_rmse = true};
    bool ok = choose_penalty(&choice, training, NULL, settings, error) &&
              (!output || write_path(&choice.path, output, error));
    sums_add(&training->sums, &choice.sums);
    *least_rmse = choice.least_rmse;
    choice_free(&choice);
    return ok;
}

static bool fit_reviewed(const Training *training, const FitOptions *options, double least_rmse,
                         Leader *leader, Output *output, Error *error)
{
    const FitSettings *settings = &options->fit;
    Dataset data = training_dataset(training);
    if (leader)
        data.spool = NULL;

    PosedProblem posed;
    Model model;
    bool ok = train_pose(&posed, &model, training, settings, &training->sums, data, error);
    if (ok && leader)
        leader_take_over(leader, &posed.problem, &model);
    ok = ok && solve_with_trace(&posed, &model, options->trace, error);
    if (ok) {
        note_remarks(training->context, &model, "");
        note_separation(training->context, &model, "");
        note_health(training->context, &model, &training->sums);
        held_out_describe(&model, &posed.problem, &(HeldOutBasis){training, settings, least_rmse});
        describe_model(&model, training, &settings->method);
        ok = write_model(&model, training->context, output, error);
    }
    posed_problem_free(&posed);
    model_free(&model);
    return ok;
}

bool fitter_fit(const Training *training, const FitOptions *options, Leader *leader, Output *output,
                Error *error)
{
    return training_review(training, error) &&
           check_classes(training, &training->sums, &options->fit, error) &&
           fit_reviewed(training, options, NAN, leader, output, error);
}

bool fitter_choose_and_fit(const FitOptions *asked, const Invocation *invocation, Error *error)
{
    FitOptions options = *asked;
    options.fit.memory = choice_row_memory(&asked->fit, spool_budget(asked->fit.memory));
    Training training;
    training_init(&training, &options.fit, &invocation->context);
    double least_rmse = NAN;
    bool ok = training_read_for_choice(&training, &options.fit, invocation->operands, error) &&
              choose(&training, &options, &least_rmse, error) &&
              fit_reviewed(&training, &options, least_rmse, NULL, invocation->output, error);
    training_free(&training);
    return ok;
}
