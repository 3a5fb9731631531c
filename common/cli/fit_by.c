#include "cli/fit_by.h"

#include "base/memory.h"
#include "csv/write.h"
#include "resample/subsets.h"
#include "term/levels.h"
#include "train/classes.h"
#include "train/load.h"
#include "train/train.h"

typedef enum { UNFITTED, SEPARATED, ALIASED, UNCONVERGED, OUTCOMES } Outcome;

typedef struct {
    size_t groups, first; // how many, and the code of the first
} Count;

// Of some groups, or of them all.
typedef struct {
    Buffer table;
    Count counts[OUTCOMES];
    Error first_failure;
} Results;

typedef struct {
    const Training *training;
    const FitSettings *settings;
    const Names *labels;
    bool has_class_column;
    Output *output;
    Results all;
} GroupFitter;

static void count(Results *results, Outcome outcome, size_t code)
{
    if (!results->counts[outcome].groups++)
        results->counts[outcome].first = code;
}

// Without a fit, each term of the group still has its row.
static void put_group(Buffer *out, const GroupFitter *fitter, size_t code, const Model *model,
                      bool is_fitted, double rows)
{
    for (size_t row = 0; row < (is_fitted ? model_rows(model) : model->count); row++) {
        buffer_put_cell(out, names_text(fitter->labels, code));
        if (is_fitted) {
            model_put_cells(out, model, row, fitter->has_class_column);
        } else {
            char *name = coefficient_name(model->design, &model->coefficients[row]);
            buffer_put_cell(out, text_of(name));
            buffer_puts(out, fitter->has_class_column ? ",,,,,,," : ",,,,,,");
            free(name);
        }
        buffer_put_number_cell(out, rows);
        buffer_end_row(out);
    }
}

static void count_outcomes(Results *results, size_t code, const Fit *fit)
{
    if (fit->separating)
        count(results, SEPARATED, code);
    if (fit->aliases.direction)
        count(results, ALIASED, code);
    if (!fit->converged)
        count(results, UNCONVERGED, code);
}

static void fit_group(void *context, void *state, size_t code, const Dataset *rows)
{
    const GroupFitter *fitter = context;
    Results *results = state;
    Sums sums = {0};
    PosedProblem posed = {0};
    Model model = {0};
    Error error;
    bool ok =
        dataset_sums(rows, &sums, &error) &&
        train_pose(&posed, &model, fitter->training, fitter->settings, &sums, *rows, &error) &&
        (model.class_count != 1 || fail(&error, "it has only one class")) &&
        train_solve(&posed.problem, &model, &error);
    put_group(&results->table, fitter, code, &model, ok, sums_frequency(&sums));
    if (ok) {
        count_outcomes(results, code, &model.fit);
    } else {
        if (!results->counts[UNFITTED].groups)
            results->first_failure = error;
        count(results, UNFITTED, code);
    }
    posed_problem_free(&posed);
    model_free(&model);
    sums_free(&sums);
}

static bool write_groups(void *context, void *state, Error *error)
{
    GroupFitter *fitter = context;
    Results *part = state, *all = &fitter->all;
    if (!all->counts[UNFITTED].groups && part->counts[UNFITTED].groups)
        all->first_failure = part->first_failure;
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        if (!all->counts[outcome].groups)
            all->counts[outcome].first = part->counts[outcome].first;
        all->counts[outcome].groups += part->counts[outcome].groups;
        part->counts[outcome].groups = 0;
    }
    bool ok = output_write(fitter->output, buffer_text(&part->table), error);
    part->table.length = 0;
    return ok;
}

static void release_results(void *state)
{
    buffer_free(&((Results *)state)->table);
}

static void note_outcomes(const GroupFitter *fitter)
{
    static const char *const tellings[OUTCOMES] = {
        [UNFITTED] = "there is no fit",
        [SEPARATED] = "the likelihood has no maximum, so the fit is Firth's or has shrunk levels",
        [ALIASED] = "some term has no estimate, since the others explain it",
        [UNCONVERGED] = "gradient descent has not converged",
    };
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        Count own = fitter->all.counts[outcome];
        if (!own.groups)
            continue;
        Text cause = text_of(outcome == UNFITTED ? fitter->all.first_failure.message : "");
        cause = text_cut(&cause, '\n');
        context_note(fitter->training->context, "for %zu group%s (%s%s) %s%s%.*s", own.groups,
                     plural(own.groups), own.groups > 1 ? "the first is " : "",
                     SHOWN(names_text(fitter->labels, own.first)), tellings[outcome],
                     cause.length ? ": " : "", (int)cause.length, cause.bytes);
    }
}

static bool write_header(const GroupFitter *fitter, Error *error)
{
    Buffer header = {0};
    buffer_put_cell(&header, text_of(fitter->settings->by));
    buffer_printf(&header, "%s%s,rows\n", MODEL_TABLE_HEADER,
                  fitter->has_class_column ? ",class" : "");
    return output_write_and_free(fitter->output, &header, error);
}

// What is wrong with the whole design is an error, and not a fault of each group.
static bool check_whole(Training *training, const FitSettings *settings, size_t *class_count,
                        Error *error)
{
    PosedProblem posed = {0};
    Model model = {0};
    bool ok = training_review(training, error) &&
              check_classes(training, &training->sums, settings, error) &&
              train_pose(&posed, &model, training, settings, &training->sums,
                         training_dataset(training), error);
    *class_count = model.class_count;
    posed_problem_free(&posed);
    model_free(&model);
    return ok;
}

static bool fit_groups(Training *training, const FitSettings *settings, Output *output,
                       Error *error)
{
    const Design *design = &training->design;
    size_t class_count;
    if (!check_whole(training, settings, &class_count, error))
        return false;
    GroupFitter fitter = {training, settings,
                          design->layout.has_subsets ? &design->subsets : &design->groups,
                          class_count > 2, output};
    size_t *order = levels_sorted(fitter.labels);
    Dataset data = training_dataset(training);
    SubsetJob job = {&data,           order,     fitter.labels->count, settings->memory, &fitter,
                     sizeof(Results), fit_group, write_groups,         release_results};
    bool ok = write_header(&fitter, error) && subsets_visit(&job, error);
    if (ok)
        note_outcomes(&fitter);
    free(order);
    return ok;
}

bool fit_by_group(const FitOptions *options, const Invocation *invocation, Error *error)
{
    FitSettings settings = options->fit;
    settings.memory = larger(spool_budget(settings.memory) / 2, 1); // and as much for the copies
    Training training;
    training_init(&training, &settings, &invocation->context);
    bool ok = training_read(&training, &settings, invocation->operands, error) &&
              fit_groups(&training, &settings, invocation->output, error);
    training_free(&training);
    return ok;
}
