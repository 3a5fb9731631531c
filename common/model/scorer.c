#include "model/scorer.h"

#include "base/memory.h"
#include "fit/link.h"
#include "number/number.h"
#include "table/write.h"

#define AT(field) offsetof(ScoreOptions, field)
const Option score_options[] = {
    {"threshold", 0, OPTION_NUMBER, AT(threshold), "P",
     "the least probability that is positive (0.5)", 0, 1},
    {"odds", 0, OPTION_FLAG, AT(odds), NULL, "add the log-odds and the odds"},
    {"interval", 0, OPTION_FLAG, AT(interval), NULL, "add a 95% interval"},
    {"unlog", 0, OPTION_FLAG, AT(unlog), NULL, "for a target log(Y), predict Y"},
    {"outside", 0, OPTION_CHOICE, AT(outside), "flag|missing|fail",
     "what to do with rows beyond the training range"},
    {0},
};

static void add_column(Scorer *scorer, ScoreKind kind, const Term *of, size_t code)
{
    static const char *const functions[] = {"prob",   "pred", "logit", "odds",
                                            "filled", "low",  "high",  "outside"};
    char *spelling = term_spelling(of);
    APPEND(scorer->columns, scorer->count,
           (ScoreColumn){kind, code, string_printf("%s(%s)", functions[kind], spelling),
                         !scorer->layout->shape.linear &&
                             (kind == SCORE_PREDICTION || kind == SCORE_FILLED)});
    free(spelling);
}

static void add_event_column(Scorer *scorer, ScoreKind kind, size_t code)
{
    Text label = names_text(&scorer->layout->classes, code);
    Term *event = term_copy(scorer->target);
    if (!term_is_condition(event) || !text_is(label, "1"))
        event = term_is(event, label);
    add_column(scorer, kind, event, code);
    term_free(event);
}

static bool check_options(const ScoreOptions *options, const Layout *layout, size_t classes,
                          Error *error)
{
    TermKind target = layout_target(layout)->term->kind;
    if (classes != 2 && (options->odds || !isnan(options->threshold)))
        return fail_usage(
            error, "%s is for a logistic model of two classes\n%s",
            options->odds ? "--odds" : "--threshold",
            classes ? "With more, the likeliest class is predicted."
                    : "To score a linear model as a classifier, use rg-metrics --threshold.");
    if (classes > 2 && options->interval)
        return fail_usage(error, "--interval is not offered for more than two classes");
    if (options->unlog &&
        (classes || (target != TERM_LOG && target != TERM_LOG10 && target != TERM_LOG2)))
        return fail_usage(
            error,
            "--unlog is for a linear model of a logarithm, such as log10(PERM), and this is one of %s",
            SHOWN_STRING(layout_target(layout)->header));
    return true;
}

bool scorer_init(Scorer *scorer, const ScoreOptions *options, const Layout *layout,
                 const size_t *classes, size_t class_count, Error *error)
{
    *scorer = (Scorer){.options = *options, .layout = layout};
    if (!check_options(options, layout, class_count, error))
        return false;
    scorer->options.threshold = isnan(options->threshold) ? 0.5 : options->threshold;
    const Term *target = layout_target(layout)->term;
    scorer->target = term_copy(options->unlog ? target->left : target);
    for (size_t k = class_count == 2; k < class_count; k++)
        add_event_column(scorer, SCORE_PROBABILITY, classes[k]);
    add_column(scorer, SCORE_PREDICTION, scorer->target, 0);
    for (ScoreKind kind = SCORE_LOGIT; options->odds && kind <= SCORE_ODDS; kind++)
        add_event_column(scorer, kind, classes[1]);
    const bool wanted[] = {options->fill, options->interval, options->interval,
                           options->outside == OUTSIDE_FLAG};
    for (ScoreKind kind = SCORE_FILLED; kind <= SCORE_OUTSIDE; kind++)
        if (wanted[kind - SCORE_FILLED])
            add_column(scorer, kind, scorer->target, 0);

    size_t longest = NUMBER_ROOM;
    for (size_t code = 0; code < layout->classes.count; code++) {
        Buffer cell = {0};
        buffer_put_field(&cell, names_text(&layout->classes, code));
        names_add(&scorer->labels, buffer_text(&cell));
        longest = larger(longest, cell.length);
        buffer_free(&cell);
    }
    scorer->row_room = scorer->count * (longest + 1);
    return true;
}

void scorer_free(Scorer *scorer)
{
    for (size_t i = 0; i < scorer->count; i++)
        free(scorer->columns[i].header);
    free(scorer->columns);
    term_free(scorer->target);
    names_free(&scorer->labels);
}

bool scorer_accepts(const Scorer *scorer, const Model *model, Error *error)
{
    return !scorer->options.interval || model->fit.root.alone ||
           fail(
               error,
               "--interval needs the model's covariance, and this one has none\n"
               "Penalised, descent and major-axis fits have none, nor has a fit with no rows to spare.");
}

static void find_predictors(const Model *model, const Rows *rows, double *eta, Buffer *scratch)
{
    const Shape *shape = &model->layout->shape;
    size_t size = model->fit.equations * shape->columns;
    double *b = scratch_aligned(scratch, size * sizeof *b);
    for (size_t i = 0; i < size; i++)
        b[i] = i % shape->columns < shape->dense ? 0 : NAN;
    for (size_t row = 0; row < model->fit.equations * model->count; row++) {
        double estimate = model->fit.estimate[model_number(model, row)];
        b[model_number(model, row)] = isnan(estimate) ? 0 : estimate;
    }
    for (size_t e = 0; e < model->fit.equations; e++)
        rows_combine(shape, rows, b + e * shape->columns, rows->offset, true,
                     eta + e * rows->stride);
}

static void find_outside(const Model *model, const Rows *rows, const double *eta, double *outside,
                         Scores *scores)
{
    for (size_t row = 0; row < rows->count; row++)
        outside[row] = isnan(eta[row]) ? NAN : 0;
    scores->outside = 0;
    scores->first_outside = SIZE_MAX;
    for (size_t j = BIAS_COLUMN + 1; j < shape_numbers(&model->layout->shape); j++) {
        const double *x = rows_column(rows, j);
        Extent range = model->ranges[j], reached = range;
        kernels->extent_above(x, rows->count, -INFINITY, &reached);
        for (size_t row = 0;
             (reached.least < range.least || reached.most > range.most) && row < rows->count;
             row++) {
            if (outside[row] != 0 || (x[row] >= range.least && x[row] <= range.most))
                continue;
            outside[row] = 1;
            scores->outside++;
            scores->outside_column = row < scores->first_outside ? j : scores->outside_column;
            scores->first_outside = smaller(scores->first_outside, row);
        }
    }
}

// Half the width of each row's interval, on the scale of the linear predictor.
static void find_half_widths(const Model *model, const Rows *rows, double *half, Buffer *scratch)
{
    const Shape *shape = &model->layout->shape;
    double quantile = quantile_for_95(model_degrees(model)),
           noise = shape->linear ? pow(model->fit.sigma, 2) : 0;
    root_variances(&model->fit.root, shape, rows, half, scratch);
    for (size_t row = 0; row < rows->count; row++) {
        double precision = shape->linear ? rows->weight[row] / rows->frequency[row] : 1;
        half[row] = precision > 0 ? quantile * sqrt(half[row] + noise / precision) : NAN;
    }
}

double scorer_unlog(const Scorer *scorer, double value)
{
    TermKind kind = layout_target(scorer->layout)->term->kind;
    return !scorer->options.unlog ? value
           : kind == TERM_LOG     ? exp(value)
           : kind == TERM_LOG2    ? exp2(value)
                                  : pow(10, value);
}

static double response(const Scorer *scorer, double eta)
{
    return scorer->layout->shape.linear ? scorer_unlog(scorer, eta) : 1 / (1 + exp(-eta));
}

typedef struct {
    const double *eta, *half, *outside;
    const double *expected; // the response; with many classes, an array for each
    size_t stride;
} Workings;

static double class_of(const Scorer *scorer, const Model *model, const Workings *work, size_t row)
{
    size_t best = model->class_count == 2 && work->expected[row] >= scorer->options.threshold;
    for (size_t k = 1; model->class_count > 2 && k < model->class_count; k++)
        best = work->expected[k * work->stride + row] > work->expected[best * work->stride + row]
                   ? k
                   : best;
    return (double)model->classes[best];
}

static void fill_column(const Scorer *scorer, const Model *model, const ScoreColumn *column,
                        const Workings *work, size_t rows, double *out)
{
    size_t place = 0;
    while (model->class_count > 2 && place < model->class_count &&
           model->classes[place] != column->code)
        place++;
    for (size_t row = 0; row < rows; row++) {
        double eta = work->eta[row], value;
        switch (column->kind) {
        case SCORE_PROBABILITY:
            value = place < model->class_count ? work->expected[place * work->stride + row] : 0;
            break;
        case SCORE_LOGIT: value = eta; break;
        case SCORE_ODDS: value = exp(eta); break;
        case SCORE_LOW: value = response(scorer, eta - work->half[row]); break;
        case SCORE_HIGH: value = response(scorer, eta + work->half[row]); break;
        case SCORE_OUTSIDE: value = work->outside[row]; break;
        default:
            value = model->class_count ? class_of(scorer, model, work, row) : work->expected[row];
        }
        out[row] =
            isnan(eta) || (scorer->options.outside == OUTSIDE_MISSING && work->outside[row] != 0)
                ? NAN
                : value;
    }
}

void scorer_run(const Scorer *scorer, const Model *model, const Rows *rows, Scores *scores)
{
    size_t stride = scores->stride = rows->stride, arrays = larger(model->class_count, 1);
    size_t numbers = (scorer->count + 2 * arrays + 2) * stride;
    scores->values = scratch_aligned(
        &scores->memory, numbers * sizeof(double) + scorer->count * stride * sizeof(NumberString));
    scores->texts = (NumberString *)(scores->values + numbers);
    double *eta = scores->values + scorer->count * stride, *expected = eta + arrays * stride;
    double *half = expected + arrays * stride, *outside = half + stride;
    find_predictors(model, rows, eta, &scores->scratch);
    find_outside(model, rows, eta, outside, scores);
    if (model->class_count > 2)
        softmax(eta, model->fit.equations, model->class_count, rows, expected, half);
    if (!model->class_count && !scorer->options.unlog)
        expected = eta;
    for (size_t row = 0; model->class_count <= 2 && expected != eta && row < rows->count; row++)
        expected[row] = response(scorer, eta[row]);
    if (scorer->options.interval)
        find_half_widths(model, rows, half, &scores->scratch);
    Workings work = {eta, half, outside, expected, stride};
    for (size_t i = 0; i < scorer->count; i++) {
        fill_column(scorer, model, &scorer->columns[i], &work, rows->count,
                    scores->values + i * stride);
        if (!scorer->columns[i].is_label)
            number_write_all(scores->texts + i * stride, scores->values + i * stride, rows->count);
    }
}

void scores_free(Scores *scores)
{
    buffer_free(&scores->memory);
    buffer_free(&scores->scratch);
}

void scorer_describe_outside(const Scorer *scorer, const Model *model, const Rows *rows,
                             const Scores *scores, Error *error)
{
    const Part *part = scorer->layout->parts;
    while (part->kind != PART_NUMBER || part->slot != scores->outside_column)
        part++;
    Extent range = model->ranges[part->slot];
    error_set(
        error, STATUS_FAILED,
        "%s is %s, outside its training range of %s to %s\nSay --outside flag or --outside missing to go on.",
        SHOWN_STRING(part->header),
        SHOWN_NUMBER(rows_column(rows, part->slot)[scores->first_outside]),
        SHOWN_NUMBER(range.least), SHOWN_NUMBER(range.most));
}
