// rg-predict: a table's rows, with a model's predictions appended.
#include "base/memory.h"
#include "cli/predict_options.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "csv/write.h"
#include "gaps.h"
#include "model/conversions.h"
#include "outputs.h"
#include "term/categories.h"
#include "term/parts.h"
#include "term/windows.h"
#include "tie.h"

typedef struct {
    PredictSettings predict;
    InputSettings input;
    const char *group;
    bool tie, explain, influence;
} Options;

#define AT(field) offsetof(Options, field)
static const Option own_options[] = {
    {"fill", 0, OPTION_FLAG, AT(predict.fill), NULL, "add the target with its gaps filled"},
    {"tie", 0, OPTION_FLAG, AT(tie), NULL, "make each fill and its band meet its gap's ends"},
    {"explain", 0, OPTION_FLAG, AT(explain), NULL, "add each term's effect"},
    {"influence", 0, OPTION_FLAG, AT(influence), NULL,
     "add the training rows' residuals and influence"},
    {"group", 0, OPTION_TEXT, AT(group), "TERM",
     "where windows and ties stop (default: the model's)"},
    {0},
};

typedef struct {
    Inputs inputs;
    Predictor predictor;
    Diagnostics diagnostics;
    Effects effects;
    Outputs outputs;
    Tie tie;
    Gaps gaps;
    size_t empty, undetermined, outside;
    char *first_outside; // told in words
    Output *output;
} Job;

typedef struct {
    InputBlock input;
    Predicted predicted;
    DiagnosticBlock diagnosed;
    TieBlock tied;
    Gaps gaps;
    Buffer text;
    size_t empty;
} Worker;

static void predict_block(void *context, void *state, Block *block)
{
    const Job *job = context;
    const Model *model = job->inputs.model;
    Worker *worker = state;
    block_check_passable(block);
    inputs_read(&job->inputs, &worker->input, block);
    predictor_run(&job->predictor, model, &worker->input.rows, &worker->predicted);
    if (job->predictor.settings.outside == OUTSIDE_FAIL && worker->predicted.outside) {
        Error error;
        describe_outside(model, &worker->input.rows, &worker->predicted, &error);
        block_refuse(block, worker->predicted.first_outside, "%s", error.message);
    }
    if (job->diagnostics.count)
        diagnostics_find(&job->diagnostics, &worker->diagnosed, &worker->input, &worker->predicted,
                         block);
    BlockResults results = {&worker->input, &worker->predicted, &worker->diagnosed, NULL};
    if (job->tie.outputs)
        results.row_ends = tie_row_ends(&worker->tied, block);
    worker->text.length = 0;
    worker->empty = outputs_put_rows(&worker->text, &job->outputs, block, results);
    if (worker->empty)
        gaps_find(&worker->gaps, &job->inputs, &worker->input.frame, block, &worker->predicted);
    if (job->tie.outputs)
        tie_scan(&job->tie, &worker->tied, block, results, buffer_text(&worker->text));
}

static bool write_block(void *context, void *state, Block *block, Error *error)
{
    Job *job = context;
    Outputs *outputs = &job->outputs;
    const Worker *worker = state;
    job->empty += worker->empty;
    gaps_merge(&job->gaps, &worker->gaps, job->inputs.program.table);
    job->undetermined += worker->predicted.undetermined;
    if (worker->predicted.outside && !job->outside)
        job->first_outside =
            first_outside_told(job->inputs.model, &worker->input.rows, &worker->predicted);
    job->outside += worker->predicted.outside;
    if (!inputs_merge(&job->inputs, &worker->input, block, error) ||
        !diagnostics_merge(&job->diagnostics, &worker->diagnosed, error))
        return false;
    if (outputs->measured_watch.name &&
        !range_watch_add(&outputs->measured_watch,
                         frame_values(&worker->input.frame, outputs->measured.step), block, error))
        return false;
    if (job->tie.outputs)
        return tie_write(&job->tie, &worker->tied, block, buffer_text(&worker->text), job->output,
                         error);
    return output_write(job->output, buffer_text(&worker->text), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    input_block_free(&worker->input);
    predicted_free(&worker->predicted);
    diagnostic_block_free(&worker->diagnosed);
    tie_block_free(&worker->tied);
    gaps_free(&worker->gaps);
    buffer_free(&worker->text);
}

static void note_counts(const Job *job, size_t rows)
{
    const Context *context = job->inputs.context;
    if (job->empty) {
        char *gaps = gaps_told(&job->gaps, job->inputs.program.table);
        context_note(context, "%zu of %zu rows have no prediction%s", job->empty, rows, gaps);
        free(gaps);
    }
    inputs_note_unseen(&job->inputs);
    if (job->undetermined)
        context_note(
            context,
            "the model cannot determine %zu row%s, where columns that were aliased in training no longer are",
            job->undetermined, plural(job->undetermined));
    if (job->tie.untied)
        context_note(
            context,
            "%zu of the filled rows had no measured value near them in their group to be tied to",
            job->tie.untied);
    if (job->outside)
        context_note(
            context,
            "%zu of %zu rows lie outside the range that the model was trained on; in the first, %s; --outside missing would leave them empty",
            job->outside, rows, job->first_outside);
}

static bool has_group_as_predictor(const Design *design)
{
    Term *group = term_of_header(text_of(design->group));
    const Term *source = term_is_plain_category(group) ? group->arguments[0] : group;
    bool found = false;
    for (const DesignColumn *at = design->columns; at < design->columns + design->count; at++)
        if (has_effect(at) && term_has_part(at->term, source))
            found = true;
    term_free(group);
    return found;
}

static void note_textbook_interval(const Model *model, const Context *context)
{
    const char *group = model->design->group;
    if (group && isnan(model->facts.held_out_rmse) && !has_group_as_predictor(model->design))
        context_note(context,
                     "this model does not know its error on a new %s, so the interval is the "
                     "textbook one, and may be too narrow there",
                     SHOWN_STRING(group));
}

static void note_model(const Model *model, const Context *context)
{
    if (!model->fit.converged)
        context_note(context, "this model's fit had not converged");
    bool has_aliases = false;
    for (size_t j = 0; j < model->fit.width; j++)
        has_aliases = has_aliases || model->fit.status[j] == COEFFICIENT_ALIASED;
    if (has_aliases && !model->fit.aliases.direction && !is_penalised_kind(model->fit.kind))
        context_note(
            context,
            "this model has aliased columns, and is too old to tell which rows it cannot determine: fit it again");
}

// A table without the model's group is taken for one group, as the log of one well is.
static bool choose_group(Program *program, const Design *design, const char *typed, Error *error)
{
    if (typed) {
        program->group = program_parse(program, text_of(typed), error);
        return program->group && program_require(program, program->group, error);
    }
    if (!design->group)
        return true;
    Term *group = term_of_header(text_of(design->group));
    if (program_has(program, group))
        program->group = group;
    else
        term_free(group);
    return true;
}

static bool plan_outputs(Job *job, const Options *options, Buffer *header, Error *error)
{
    const Program *program = &job->inputs.program;
    size_t filled = column_tagged(program->table, &job->predictor, TAG_FILLED);
    if (!predict_in_table_unit(&job->predictor, program, filled, error))
        return false;
    if (options->influence &&
        !diagnostics_plan(&job->diagnostics, &job->predictor, &job->inputs, error))
        return false;
    if (options->explain)
        effects_plan(&job->effects, job->inputs.model, &job->predictor);
    job->outputs = (Outputs){
        .predictor = &job->predictor, .diagnostics = &job->diagnostics, .effects = &job->effects};
    return outputs_plan(&job->outputs, &job->inputs, header, error) &&
           (!options->tie || tie_plan(&job->tie, &job->outputs, &job->inputs.program, error));
}

static bool write_header(Job *job, const Options *options, Error *error)
{
    Inputs *inputs = &job->inputs;
    const Design *design = inputs->model->design;
    Buffer header = {0};
    bool ok = choose_group(&inputs->program, design, options->group, error) &&
              inputs_bind(inputs, interval_has_noise(&job->predictor), error) &&
              plan_outputs(job, options, &header, error) &&
              program_check_definitions_used(&inputs->program, error) &&
              output_write(job->output, buffer_text(&header), error);
    buffer_free(&header);
    return ok;
}

static bool predict_table(Job *job, const Options *options, Error *error)
{
    Table *table = &job->inputs.table;
    if (!write_header(job, options, error))
        return false;
    const char *group = job->inputs.model->design->group;
    if (job->inputs.program.windows && group && !job->inputs.program.group)
        context_note(
            table->context,
            "the table lacks %s, so windows take it for one group; if it is several, say --group",
            SHOWN_STRING(group));
    if (interval_has_noise(&job->predictor))
        note_textbook_interval(job->inputs.model, table->context);
    windows_expect_step(&job->inputs.program, &job->inputs.model->design->recipe);
    table_pass_all(table);
    BlockJob blocks = {job, sizeof(Worker), predict_block, write_block, release_worker};
    if (!table_run(table, &blocks, error) || !inputs_finish(&job->inputs, error) ||
        !range_watch_finish(&job->outputs.measured_watch, error) ||
        !diagnostics_finish(&job->diagnostics, error))
        return false;
    if (job->tie.outputs && !tie_finish(&job->tie, job->output, error))
        return false;
    note_counts(job, table->rows);
    return true;
}

static bool predict_with(const Model *model, const Options *options, const Invocation *invocation,
                         Error *error)
{
    Strings paths = {invocation->operands.items + 1, invocation->operands.count - 1};
    Job job = {.output = invocation->output};
    note_model(model, &invocation->context);
    bool ok =
        predictor_init(&job.predictor, &options->predict, model->design, model->classes,
                       model->class_count, error) &&
        predictor_accepts(&job.predictor, model, error) &&
        (!options->tie || tie_accepts(&job.predictor, error)) &&
        (!options->influence || diagnostics_accept(model, error)) &&
        inputs_open(&job.inputs, model, &options->input, paths, &invocation->context, error) &&
        predict_table(&job, options, error);
    tie_free(&job.tie);
    gaps_free(&job.gaps);
    outputs_free(&job.outputs);
    free(job.first_outside);
    effects_free(&job.effects);
    diagnostics_free(&job.diagnostics);
    inputs_free(&job.inputs);
    predictor_free(&job.predictor);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Options *options = context;
    Strings operands = invocation->operands;
    if (!check_model_operand("rg-predict", operands, error))
        return false;
    Model model;
    bool needs_covariance = options->predict.interval || options->influence;
    bool ok = model_load(&model, operands.items[0], needs_covariance, error) &&
              predict_with(&model, options, invocation, error);
    model_free(&model);
    return ok;
}

int main(int argc, char **argv)
{
    Options options = {.predict = DEFAULT_PREDICT_SETTINGS, .input.table = DEFAULT_TABLE_OPTIONS};
    options.input.table.live = true;
    const OptionGroup groups[] = {{"Predictions", own_options, &options},
                                  {"", predict_options, &options.predict},
                                  {"", input_options, &options.input},
                                  {"Tables", table_options, &options.input.table},
                                  {0}};
    const Tool tool = {"rg-predict",
                       "MODEL [FILE]...",
                       "Append a model's predictions to each row of a table.",
                       "rg-predict --fill dts.model well.csv > filled.csv",
                       groups,
                       &options,
                       run,
                       .most_used = "fill|interval|threshold|explain"};
    return tool_main(&tool, argc, argv);
}
