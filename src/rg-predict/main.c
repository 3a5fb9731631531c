// rg-predict: a table's rows, with a model's predictions appended.
#include "base/memory.h"
#include "cli/message.h"
#include "cli/tool.h"
#include "inputs.h"
#include "model/scorer.h"
#include "table/write.h"

enum { UNSEEN_FAIL = 1, UNSEEN_MISSING };

typedef struct {
    ScoreOptions score;
    Strings definitions;
    int unseen;
    TableOptions table;
} Settings;

#define AT(field) offsetof(Settings, field)
static const Option predict_options[] = {
    {"fill", 0, OPTION_FLAG, AT(score.fill), NULL, "add the target with its gaps filled"},
    {"unseen", 0, OPTION_CHOICE, AT(unseen), "fail|missing",
     "what to do with a level that the model has not seen"},
    {"let", 0, OPTION_REPEATED, AT(definitions), "NAME=TERM", "define or redefine a column"},
    {0},
};

typedef struct {
    Inputs inputs;
    Scorer scorer;
    ColumnRun *runs; // the table's columns, but for those that are replaced
    size_t run_count;
    Operand measured; // for --fill
    bool has_measured;
    UnitCheck measured_unit;
    size_t outside, empty;
    Output *output;
} Predictor;

typedef struct {
    InputBlock input;
    Scores scores;
    Buffer text;
    size_t empty;
} Worker;

static char *put_scores(char *out, const Predictor *predictor, const Worker *worker,
                        const Block *block, size_t row)
{
    const Scorer *scorer = &predictor->scorer;
    for (size_t i = 0; i < scorer->count; i++) {
        char *start = out;
        if (scorer->columns[i].kind == SCORE_FILLED && predictor->has_measured)
            out = frame_put_value(out, &worker->input.frame, block, predictor->measured, row);
        if (out == start)
            out = put_bytes(out, scorer_text(scorer, &worker->scores, i, row));
        *out++ = ',';
    }
    out[-1] = '\n';
    return out;
}

static void predict_block(void *context, void *state, Block *block)
{
    const Predictor *predictor = context;
    const Scorer *scorer = &predictor->scorer;
    Worker *worker = state;
    inputs_read(&predictor->inputs, &worker->input, block);
    scorer_run(scorer, predictor->inputs.model, &worker->input.rows, &worker->scores);
    if (scorer->options.outside == OUTSIDE_FAIL && worker->scores.outside) {
        Error error;
        scorer_describe_outside(scorer, predictor->inputs.model, &worker->input.rows,
                                &worker->scores, &error);
        block_refuse(block, worker->scores.first_outside, "%s", error.message);
    }
    bool verbatim = run_is_verbatim(block, (ColumnRun){0, predictor->inputs.program.table->width});
    worker->text.length = worker->empty = 0;
    char *out = buffer_reserve(&worker->text, (1U + predictor->has_measured) * block_room(block) +
                                                  block->rows * scorer->row_room);
    for (size_t row = 0; row < block->rows; row++) {
        if (!block_keeps(block, row))
            continue;

        for (size_t i = 0; i < predictor->run_count; i++)
            out = put_run(out, block, row, predictor->runs[i], verbatim);
        out = put_scores(out, predictor, worker, block, row);
        worker->empty += isnan(worker->scores.values[row]) != 0;
    }
    buffer_commit(&worker->text, out);
}

static bool write_block(void *context, void *state, Block *block, Error *error)
{
    Predictor *predictor = context;
    Worker *worker = state;
    predictor->outside += worker->scores.outside;
    predictor->empty += worker->empty;
    return inputs_merge(&predictor->inputs, &worker->input, block, error) &&
           (!predictor->measured_unit.name ||
            unit_check_rows(&predictor->measured_unit,
                            frame_values(&worker->input.frame, predictor->measured.step), block,
                            error)) &&
           output_write(predictor->output, buffer_text(&worker->text), error);
}

static void release_worker(void *state)
{
    Worker *worker = state;
    input_block_free(&worker->input);
    scores_free(&worker->scores);
    buffer_free(&worker->text);
}

// A column that an earlier model has filled counts as measured.
static bool bind_measured(Predictor *predictor, const ScoreColumn *filled, Error *error)
{
    Program *program = &predictor->inputs.program;
    bool chained = table_column_named(program->table, text_of(filled->header)) != NOT_FOUND;
    Term *term =
        chained ? term_column(text_of(filled->header)) : term_copy(predictor->scorer.target);
    predictor->has_measured = program_has(program, term);
    if (!predictor->has_measured)
        note("the table has no measured values for %s, so all of it is predicted",
             SHOWN_STRING(filled->header));
    bool ok = !predictor->has_measured ||
              (predictor->scorer.labels.count ? program_add_labels : program_add_numbers)(
                  program, term, &predictor->measured, error);
    const Layout *layout = predictor->scorer.layout;
    if (ok && predictor->has_measured && layout->shape.linear && !layout->shape.offset &&
        !predictor->scorer.options.unlog) {
        predictor->measured_unit =
            (UnitCheck){layout_target(layout)->header,
                        predictor->inputs.model->ranges[layout_target(layout)->slot]};
        program->steps[predictor->measured.step].no_null = predictor->measured_unit.range.least;
    }
    term_free(term);
    return ok;
}

static bool is_replaced(const Scorer *scorer, Text name)
{
    for (size_t i = 0; i < scorer->count; i++)
        if (text_is(name, scorer->columns[i].header))
            return true;
    return false;
}

static bool went_with_prediction(const Scorer *scorer, Text name)
{
    static const char *const functions[] = {"low", "high", "outside", "prob", "logit", "odds"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        Text inside;
        Term *of = term_unwrap(name, functions[i], &inside) ? term_of_header(inside) : NULL;
        found |= of && (term_equal(of, scorer->target) ||
                        (of->kind == TERM_IS && term_equal(of->left, scorer->target)));
        term_free(of);
    }
    return found;
}

static bool write_header(Predictor *predictor, const Table *table, Error *error)
{
    Buffer header = {0};
    bool repredicts = false;
    for (const ScoreColumn *own = predictor->scorer.columns;
         own < predictor->scorer.columns + predictor->scorer.count; own++)
        repredicts |= own->kind == SCORE_PREDICTION &&
                      table_column_named(table, text_of(own->header)) != NOT_FOUND;
    for (size_t column = 0; column < table->width; column++) {
        Text name = table->columns[column].name;
        if (is_replaced(&predictor->scorer, name))
            continue;
        if (repredicts && went_with_prediction(&predictor->scorer, name)) {
            note("left out %s, which went with the prediction that this one replaces", SHOWN(name));
            continue;
        }
        buffer_put_cell(&header, name);
        if (!predictor->run_count || predictor->runs[predictor->run_count - 1].end != column)
            APPEND(predictor->runs, predictor->run_count, (ColumnRun){column});
        predictor->runs[predictor->run_count - 1].end = column + 1;
    }
    for (size_t i = 0; i < predictor->scorer.count; i++)
        buffer_put_cell(&header, text_of(predictor->scorer.columns[i].header));
    buffer_end_row(&header);
    bool ok = output_write(predictor->output, buffer_text(&header), error);
    buffer_free(&header);
    return ok;
}

static void note_counts(const Predictor *predictor, size_t rows)
{
    if (predictor->empty)
        note("%zu of %zu rows have no prediction", predictor->empty, rows);
    if (predictor->inputs.unseen)
        note("%zu label%s of a level that the model has not seen", predictor->inputs.unseen,
             predictor->inputs.unseen == 1 ? " is" : "s are");
    if (predictor->outside)
        note("%zu of %zu rows lie outside the range that the model was trained on",
             predictor->outside, rows);
}

static bool predict_table(Predictor *predictor, Table *table, const Settings *settings,
                          Error *error)
{
    Program *program = &predictor->inputs.program;
    const Scorer *scorer = &predictor->scorer;
    program_init(program, table);
    if (!program_define(program, settings->definitions, error) ||
        !inputs_bind(&predictor->inputs, settings->score.interval && scorer->layout->shape.linear,
                     error))
        return false;
    for (size_t i = 0; i < scorer->count; i++)
        if (scorer->columns[i].kind == SCORE_FILLED &&
            !bind_measured(predictor, &scorer->columns[i], error))
            return false;
    if (program_defines(program, scorer->target))
        note(
            "the predictions are in the model's unit, but the table's own target is written as it was: "
            "give rg-metrics the conversion as --truth, and rg-las --curve the unit");
    table_pass_all(table);
    BlockJob job = {predictor, sizeof(Worker), predict_block, write_block, release_worker};
    bool ok = program_check_definitions_used(program, error) &&
              write_header(predictor, table, error) && table_run(table, &job, error) &&
              inputs_finish(&predictor->inputs, error) &&
              unit_check_end(&predictor->measured_unit, error);
    if (ok)
        note_counts(predictor, table->rows);
    return ok;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    Settings *settings = context;
    Strings operands = invocation->operands;
    if (!operands.count)
        return fail_usage(
            error,
            "no model is named\nGive it first: rg-predict MODEL [FILE]...; a MODEL of - is standard input.");
    if (operands.count == 1 && strcmp(operands.items[0], "-") == 0)
        return fail_usage(
            error,
            "the model and the table cannot both come from standard input\nName the table: rg-predict - FILE");
    Model model;
    Table table = {0};
    Predictor predictor = {
        .inputs = {.model = &model, .unseen_is_missing = settings->unseen == UNSEEN_MISSING},
        .output = invocation->output};
    settings->table.live = true;
    bool ok = model_load(&model, operands.items[0], settings->score.interval, error) &&
              scorer_init(&predictor.scorer, &settings->score, model.layout, model.classes,
                          model.class_count, error) &&
              scorer_accepts(&predictor.scorer, &model, error);
    if (ok && text_is(document_text(&model.facts, "converged"), "no"))
        note("this model's fit had not converged");
    ok = ok &&
         table_open(&table, &settings->table, (Strings){operands.items + 1, operands.count - 1},
                    error) &&
         predict_table(&predictor, &table, settings, error);
    free(predictor.runs);
    inputs_free(&predictor.inputs);
    scorer_free(&predictor.scorer);
    table_close(&table);
    model_free(&model);
    return ok;
}

int main(int argc, char **argv)
{
    Settings settings = {.score = DEFAULT_SCORE_OPTIONS, .table = DEFAULT_TABLE_OPTIONS};
    const OptionGroup groups[] = {{"Predictions", predict_options, &settings},
                                  {"", score_options, &settings.score},
                                  {"Tables", table_options, &settings.table},
                                  {0}};
    const Tool tool = {"rg-predict",
                       "MODEL [FILE]...",
                       "Append a model's predictions to each row of a table.",
                       "rg-predict --fill dts.model well.csv > filled.csv",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
