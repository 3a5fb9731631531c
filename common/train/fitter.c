#include "train/fitter.h"

#include "cli/message.h"
#include "cli/progress.h"
#include "model/report.h"
#include "table/write.h"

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

bool fitter_load(Training *training, const FitSettings *settings, Strings paths, Error *error)
{
    Table table;
    Needs needs = {.keep_rows = !settings->linear || settings->method.errors};
    bool ok = training_open(training, &table, settings, paths,
                            settings->method.errors == ERRORS_CLUSTER, error) &&
              training_load(training, &table, &needs, error);
    table_close(&table);
    return ok;
}

static bool write_model(Model *model, Output *output, Error *error)
{
    enum { LARGEST_ROOT = 4 << 20 }; // numbers
    if (model->fit.equations == 1 && model->count * model->fit.root.width > LARGEST_ROOT) {
        note(
            "the covariance is too large to store, so rg-predict --interval will refuse this model");
        root_free(&model->fit.root);
    }
    Buffer text = {0};
    (output_is_terminal(output) ? report_put : model_put)(&text, model);
    bool ok = output_write(output, buffer_text(&text), error);
    buffer_free(&text);
    return ok;
}

static bool solve_with_trace(Problem *problem, Model *model, const char *path, Error *error)
{
    Trace trace = {.output = path ? output_open(path, error) : NULL};
    if (path && !trace.output)
        return false;

    problem->on_iteration = observe_iteration;
    problem->observer = &trace;
    bool ok = train_solve(problem, model, error);
    problem->observer = NULL;
    // The trace of a fit that failed is the one most worth seeing.
    if (!(flush_trace(&trace) && (!trace.output || output_keep(trace.output, &trace.error))) &&
        ok) {
        *error = trace.error;
        ok = false;
    }
    buffer_free(&trace.text);
    return ok;
}

bool fitter_fit(const Training *training, const FitSettings *settings, const Remote *remote,
                Output *output, Error *error)
{
    Problem problem = {.sums = &training->sums, .data.spool = remote ? NULL : &training->spool};
    Model model = {0};
    train_note_levels(&training->layout);
    bool ok = training_report_dropped(training, error) &&
              train_pose(&problem, &model, &training->layout, settings, error);
    if (ok && remote) {
        problem.evaluator = remote->evaluator;
        remote->prepare(remote->evaluator.context, &problem, &model);
    }
    ok = ok && solve_with_trace(&problem, &model, settings->trace, error);
    if (ok) {
        train_note(&model, "");
        train_describe(&model, training, settings);
        ok = write_model(&model, output, error);
    }
    problem_free(&problem);
    model_free(&model);
    return ok;
}
