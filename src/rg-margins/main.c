// rg-margins: average slopes, differences and predictions, on the scale of the prediction.
#include "base/memory.h"
#include "base/short_list.h"
#include "cli/estimates.h"
#include "cli/predict_options.h"
#include "cli/table_options.h"
#include "cli/tool.h"
#include "model/combination.h"
#include "model/conversions.h"
#include "model/report.h"
#include "sums.h"

typedef struct {
    Strings at;
    double level;
    bool markdown;
    InputSettings input;
} Options;

#define AT(field) offsetof(Options, field)
static const Option own_options[] = {
    {"at", 0, OPTION_REPEATED, AT(at), "COL=V,...",
     "the average prediction with COL set to each value"},
    {"level", 0, OPTION_NUMBER, AT(level), "P", "the level of the intervals (0.95)", 0, 100},
    {"markdown", 0, OPTION_FLAG, AT(markdown), NULL, "write the table in Markdown"},
    {0},
};

typedef struct {
    Inputs inputs;
    Predictor predictor; // for the unit of the predictions
    Plan plan;
    Question question;
    Totals totals;
} Job;

static void sum_block(void *context, void *state, Block *block)
{
    const Job *job = context;
    Summer *summer = state;
    inputs_read(&job->inputs, &summer->input, block);
    summer_add_block(summer, &job->question, block);
}

static bool merge_block(void *context, void *state, Block *block, Error *error)
{
    Job *job = context;
    const Summer *summer = state;
    totals_add(&job->totals, &summer->totals, &job->question);
    return inputs_merge(&job->inputs, &summer->input, block, error);
}

static void release_summer(void *state)
{
    summer_free(state);
}

static bool sum_rows(Job *job, Error *error)
{
    Inputs *inputs = &job->inputs;
    job->question = question_of(inputs->model, &job->plan);
    BlockJob blocks = {job, sizeof(Summer), sum_block, merge_block, release_summer};
    if (!table_run(&inputs->table, &blocks, error))
        return false;
    // The user wrote none of these steps, and a margin that one leaves undefined gets its own note.
    for (size_t i = job->plan.first_step; i < inputs->program.step_count; i++)
        inputs->program.steps[i].tally = 0;
    if (!inputs_finish(inputs, error))
        return false;
    if (!job->totals.rows)
        return fail(error, "%s: no row has a prediction, so there is nothing to average",
                    inputs->table.name);
    if (job->totals.unpredicted)
        context_note(inputs->context, "left out %zu of %zu rows, which have no prediction",
                     job->totals.unpredicted, inputs->table.rows);
    inputs_note_unseen(inputs);
    return true;
}

// One of an average's sums, less that of its reference, over the rows' weight.
static double mean_at(const Job *job, size_t place, size_t outcome, size_t index)
{
    size_t reference = job->plan.averages[place].reference;
    DoubleDouble sum = totals_at(&job->totals, &job->question, place, outcome)[index];
    if (reference != NOT_FOUND)
        sum = dd_subtract(sum, totals_at(&job->totals, &job->question, reference, outcome)[index]);
    return sum.hi / job->totals.weight;
}

typedef struct {
    double value, error;
} Margin;

static Margin margin_of(const Job *job, size_t place, size_t outcome)
{
    const Model *model = job->inputs.model;
    const Average *average = &job->plan.averages[place];
    Margin margin = {mean_at(job, place, outcome, 0), NAN};
    if (job->question.gradient_size) {
        double *gradient = NEW(double, model_rows(model));
        for (size_t row = 0; row < model_rows(model); row++)
            gradient[row] = mean_at(job, place, outcome, 1 + model_number(model, row));
        margin.error = combination_error(model, gradient);
        if (!combination_is_determined(model, gradient))
            margin.value = NAN;
        free(gradient);
    }
    if (!isfinite(margin.value))
        return (Margin){NAN, NAN};
    Conversion to_unit = job->predictor.to_unit;
    if (average->is_slope || average->reference != NOT_FOUND)
        to_unit.offset = 0;
    return (Margin){unit_convert(to_unit, margin.value),
                    unit_convert_difference(to_unit, margin.error)};
}

static void note_gaps(const Job *job, ShortList *undetermined, ShortList *untested)
{
    if (undetermined->count)
        context_note(job->inputs.context,
                     "there is no margin for %s: in some rows it is undefined, or needs a "
                     "combination of values that the model cannot predict",
                     short_list_finish(undetermined));
    if (untested->count && !reason_for_no_errors(job->inputs.model))
        context_note(job->inputs.context,
                     "there is no error for %s: the model has none for some of its coefficients",
                     short_list_finish(untested));
    short_list_free(undetermined);
    short_list_free(untested);
}

static bool write_margins(const Job *job, const Options *options, Output *output, Error *error)
{
    const Model *model = job->inputs.model;
    bool by_class = job->question.outcomes > 1;
    Sheet sheet = sheet_open(output, options->markdown);
    ShortList undetermined = {0}, untested = {0};
    sheet_add_header(&sheet,
                     by_class ? "term," ESTIMATE_COLUMNS ",class" : "term," ESTIMATE_COLUMNS, 1);
    for (size_t outcome = 0; outcome < job->question.outcomes; outcome++) {
        for (size_t place = 0; place < job->plan.count; place++) {
            const char *name = job->plan.averages[place].name;
            if (!name)
                continue;
            Margin margin = margin_of(job, place, outcome);
            if (isnan(margin.error) && !outcome)
                short_list_add(isnan(margin.value) ? &undetermined : &untested, text_of(name));
            sheet_add_text(&sheet, text_of(name));
            sheet_add_estimate(&sheet, margin.value, margin.error, model_degrees(model),
                               options->level);
            if (by_class)
                sheet_add_heading(&sheet,
                                  names_text(&model->design->classes, model->classes[outcome]));
            sheet_end_row(&sheet);
        }
    }
    note_gaps(job, &undetermined, &untested);
    bool ok = sheet_finish(&sheet, error);
    sheet_free(&sheet);
    return ok;
}

static bool answer(const Model *model, const Options *options, const Invocation *invocation,
                   Error *error)
{
    Strings paths = {invocation->operands.items + 1, invocation->operands.count - 1};
    Job job = {0};
    Inputs *inputs = &job.inputs;
    if (!model->fit.converged)
        context_note(&invocation->context, "this model's fit had not converged");
    bool ok = predictor_init(&job.predictor, &DEFAULT_PREDICT_SETTINGS, model->design,
                             model->classes, model->class_count, error) &&
              inputs_open(inputs, model, &options->input, paths, &invocation->context, error) &&
              inputs_bind(inputs, false, error) &&
              predict_in_table_unit(&job.predictor, &inputs->program, NOT_FOUND, error) &&
              margins_plan_make(&job.plan, inputs, options->at, error) &&
              program_check_definitions_used(&inputs->program, error) && sum_rows(&job, error) &&
              write_margins(&job, options, invocation->output, error);
    free(job.totals.numbers);
    margins_plan_free(&job.plan);
    predictor_free(&job.predictor);
    inputs_free(inputs);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    const Options *options = context;
    if (!check_level(options->level, error) ||
        !check_model_operand("rg-margins", invocation->operands, error))
        return false;
    Model model;
    bool ok = model_load(&model, invocation->operands.items[0], true, error) &&
              answer(&model, options, invocation, error);
    model_free(&model);
    return ok;
}

int main(int argc, char **argv)
{
    Options options = {.level = USUAL_LEVEL, .input.table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {{"Margins", own_options, &options},
                                  {"", input_options, &options.input},
                                  {"Tables", table_options, &options.input.table},
                                  {0}};
    const Tool tool = {"rg-margins",
                       "MODEL [FILE]...",
                       "Say how much each column changes a model's prediction, on average.",
                       "rg-margins pay.model logs.csv",
                       groups,
                       &options,
                       run,
                       .most_used = "at|level|markdown"};
    return tool_main(&tool, argc, argv);
}
