// The values of a predictor's columns.
#include "model/predictor.h"

#include <float.h>

#include "base/memory.h"
#include "family/link.h"

// What the columns are made from: arrays with a number for each row.
typedef struct {
    size_t rows, stride;
    double *eta;        // for each equation; the first is NaN where there is no prediction
    double *expected;   // the mean; with classes, the probability of each of the model's
    double *half_width; // of the interval, on the scale of eta
    double *outside;    // 1 or 0
} RowValues;

// A model of one class has no equation.
static bool is_constant(const Model *model)
{
    return model->class_count == 1;
}

// Only a model of some of the rows, as without a fold, can lack any of its design's.
static bool lacks_levels(const Model *model)
{
    const RowLayout *layout = &model->design->layout;
    size_t levels = layout->columns - layout->dense, numbers = layout_numbers(layout);
    return model->count < levels + (model_has_bias(model) ? numbers : numbers - 1);
}

static void blank_unseen_levels(const Model *model, const Rows *rows, double *eta)
{
    const RowLayout *layout = &model->design->layout;
    for (size_t category = 0; category < layout->categories; category++) {
        const uint32_t *column = layout->factors[category].column;
        const int32_t *codes = rows_codes(rows, category);
        for (size_t row = 0; row < rows->count; row++)
            if (codes[row] >= 0 && model->fit.status[column[codes[row]]] == COEFFICIENT_ABSENT)
                eta[row] = NAN;
    }
}

static void find_linear_predictors(const Model *model, const Rows *rows, double *eta)
{
    const RowLayout *layout = &model->design->layout;
    const Fit *fit = &model->fit;
    if (is_constant(model))
        memset(eta, 0, rows->stride * sizeof *eta);
    for (size_t e = 0; e < fit->equations; e++) {
        double *own = eta + e * rows->stride;
        rows_combine(layout, rows, fit->estimate + e * fit->width, rows->offset, true, own);
        if (lacks_levels(model))
            blank_unseen_levels(model, rows, own);
    }
}

static void mark_outside(Extent range, const double *x, size_t column, const RowValues *values,
                         Predicted *out)
{
    for (size_t row = 0; row < values->rows; row++) {
        if (values->outside[row] != 0 || (x[row] >= range.least && x[row] <= range.most))
            continue;
        values->outside[row] = 1;
        out->outside++;
        if (row < out->first_outside) {
            out->first_outside = row;
            out->outside_column = column;
        }
    }
}

static void find_outside(const Model *model, const Rows *rows, const RowValues *values,
                         Predicted *out)
{
    for (size_t row = 0; row < rows->count; row++)
        values->outside[row] = isnan(values->eta[row]) ? NAN : 0;
    out->outside = 0;
    out->first_outside = SIZE_MAX;
    // A spline is judged by its first column, the number itself.
    for (size_t i = 0; i < model->design->count; i++) {
        if (model->design->columns[i].kind != DESIGN_NUMBER)
            continue;
        size_t j = model->design->columns[i].slot;
        Extent range = model->ranges[j], reached = range;
        kernels->extent_above(rows_column(rows, j), rows->count, -INFINITY, &reached);
        if (reached.least < range.least || reached.most > range.most)
            mark_outside(range, rows_column(rows, j), j, values, out);
    }
}

void find_leverages(const Model *model, const Rows *rows, double *leverage, Buffer *scratch)
{
    const Fit *fit = &model->fit;
    const CovarianceRoot *root = fit->bread.alone ? &fit->bread : &fit->root;
    if (!root->alone) {
        memset(leverage, 0, rows->count * sizeof *leverage);
        return;
    }
    root_variances(root, &model->design->layout, rows, leverage, scratch);
    if (root == &fit->root && fit->sigma > 0)
        for (size_t row = 0; row < rows->count; row++)
            leverage[row] /= fit->sigma * fit->sigma;
}

// Where the model knows its error on rows that it has not seen, the interval for a new observation
// is that of ordinary least squares, with this error in place of a lesser sigma.
static void find_half_widths(const Predictor *predictor, const Model *model, const Rows *rows,
                             double *half_width, Buffer *scratch)
{
    double noise = model->fit.sigma, scale = 1, degrees = model_degrees(model);
    if (interval_is_held_out(predictor, model)) {
        noise = scale = fmax(noise, model->facts.held_out_rmse);
        degrees = model->facts.held_out_df > 0 ? model->facts.held_out_df : INFINITY;
        find_leverages(model, rows, half_width, scratch);
    } else {
        root_variances(&model->fit.root, &model->design->layout, rows, half_width, scratch);
    }
    double quantile = quantile_for(predictor->settings.level, degrees);
    for (size_t row = 0; row < rows->count; row++) {
        double variance = scale * scale * half_width[row];
        if (interval_has_noise(predictor)) {
            double precision = rows->weight[row] / rows->frequency[row];
            variance += precision > 0 ? noise * noise / precision : NAN;
        }
        half_width[row] = quantile * sqrt(variance);
    }
}

// No finite log-odds make a class certain or impossible, and rounding must not say that they do.
static double short_of_certain(double probability)
{
    const double greatest = 1 - DBL_EPSILON / 2;
    if (probability < DBL_MIN)
        return DBL_MIN;
    return probability > greatest ? greatest : probability;
}

static double response(const Predictor *predictor, double eta)
{
    double mean = predictor->design->layout.family->mean(eta);
    if (predictor->class_count)
        return short_of_certain(mean);
    if (predictor->settings.unlog)
        mean = unlogged(predictor->design, mean);
    return unit_convert(predictor->to_unit, mean);
}

static void find_expected(const Predictor *predictor, const Model *model, const RowValues *values)
{
    if (is_constant(model)) {
        for (size_t row = 0; row < values->rows; row++)
            values->expected[row] = 1;
    } else if (predictor->class_count > 2) {
        softmax(values->eta, model->fit.equations, model->class_count, values->stride,
                values->expected, values->half_width);
        for (size_t i = 0; i < model->class_count * values->stride; i++)
            values->expected[i] = short_of_certain(values->expected[i]);
    } else if (!model_family(model)->mean_function && !predictor->settings.unlog) {
        memcpy(values->expected, values->eta, values->rows * sizeof(double));
        unit_convert_all(predictor->to_unit, values->expected, values->rows);
    } else {
        // Of two classes, only the second's probability is needed.
        double *mean = values->expected + (model->class_count == 2 ? values->stride : 0);
        for (size_t row = 0; row < values->rows; row++)
            mean[row] = response(predictor, values->eta[row]);
    }
}

static void fill_probabilities(const Model *model, size_t code, const RowValues *values,
                               double *out)
{
    memset(out, 0, values->rows * sizeof *out);
    for (size_t place = 0; place < model->class_count; place++)
        if (model->classes[place] == code)
            memcpy(out, values->expected + place * values->stride, values->rows * sizeof *out);
}

// The place among the model's classes of the one predicted.
static size_t class_chosen(const Predictor *predictor, const Model *model, const RowValues *values,
                           size_t row)
{
    const double *probability = values->expected + row;
    if (predictor->class_count == 2 && model->class_count == 2)
        return probability[values->stride] >= predictor->settings.threshold ? 1 : 0;
    size_t best = 0;
    for (size_t place = 1; place < model->class_count; place++)
        if (probability[place * values->stride] > probability[best * values->stride])
            best = place;
    return best;
}

// A reciprocal turns an interval round; and one that holds 0 leaves it without a far limit.
static double limit_of(const Predictor *predictor, double eta, double reach)
{
    bool is_reciprocal =
        predictor->settings.unlog && design_target(predictor->design)->term->kind == TERM_DIVIDE;
    if (!is_reciprocal)
        return response(predictor, eta + reach);
    return (eta - reach > 0) == (eta > 0) ? response(predictor, eta - reach) : NAN;
}

static double value_from_eta(const Predictor *predictor, Tag tag, const RowValues *values,
                             size_t row)
{
    double eta = values->eta[row];
    switch (tag) {
    case TAG_LOW: return limit_of(predictor, eta, -values->half_width[row]);
    case TAG_HIGH: return limit_of(predictor, eta, values->half_width[row]);
    case TAG_ODDS: return exp(eta);
    default: return eta;
    }
}

static void fill_column(const Predictor *predictor, const Model *model, const OutputColumn *column,
                        const RowValues *values, double *out)
{
    if (column->is_label) {
        for (size_t row = 0; row < values->rows; row++)
            out[row] = (double)model->classes[class_chosen(predictor, model, values, row)];
    } else if (column->tag == TAG_PROBABILITY) {
        fill_probabilities(model, column->code, values, out);
    } else if (column->tag == TAG_PREDICTION || column->tag == TAG_FILLED) {
        memcpy(out, values->expected, values->rows * sizeof *out);
    } else if (column->tag == TAG_OUTSIDE) {
        memcpy(out, values->outside, values->rows * sizeof *out);
    } else {
        for (size_t row = 0; row < values->rows; row++)
            out[row] =
                is_constant(model) ? NAN : value_from_eta(predictor, column->tag, values, row);
    }
    bool blanks_outside = predictor->settings.outside == OUTSIDE_MISSING;
    for (size_t row = 0; row < values->rows; row++)
        if (isnan(values->eta[row]) || (blanks_outside && values->outside[row] != 0))
            out[row] = NAN;
}

// Lays out the results, and after them the working arrays.
static RowValues make_room(const Predictor *predictor, const Rows *rows, Predicted *out)
{
    size_t stride = rows->stride, classes = larger(predictor->class_count, 1);
    size_t numbers = (predictor->count + 2 * classes + 2) * stride;
    size_t texts = predictor->count * stride;
    out->stride = stride;
    out->values =
        scratch_aligned(&out->memory, numbers * sizeof(double) + texts * sizeof(NumberString));
    out->texts = (NumberString *)(out->values + numbers);

    RowValues values = {.rows = rows->count, .stride = stride};
    values.eta = out->values + predictor->count * stride;
    out->eta = values.eta;
    values.expected = values.eta + classes * stride;
    values.half_width = values.expected + classes * stride;
    values.outside = values.half_width + stride;
    return values;
}

void predictor_run(const Predictor *predictor, const Model *model, const Rows *rows, Predicted *out)
{
    RowValues values = make_room(predictor, rows, out);
    find_linear_predictors(model, rows, values.eta);
    out->undetermined = alias_test_blank(&model->fit.aliases, &model->design->layout, rows,
                                         values.eta, &out->scratch);
    find_outside(model, rows, &values, out);
    find_expected(predictor, model, &values);
    if (predictor->settings.interval && !is_constant(model))
        find_half_widths(predictor, model, rows, values.half_width, &out->scratch);
    for (size_t i = 0; i < predictor->count; i++) {
        double *column = out->values + i * out->stride;
        fill_column(predictor, model, &predictor->columns[i], &values, column);
        if (!predictor->columns[i].is_label)
            number_write_all(out->texts + i * out->stride, column, rows->count);
    }
}

void predicted_free(Predicted *predicted)
{
    buffer_free(&predicted->memory);
    buffer_free(&predicted->scratch);
}

char *first_outside_told(const Model *model, const Rows *rows, const Predicted *predicted)
{
    const DesignColumn *column = model->design->columns;
    while (column->kind != DESIGN_NUMBER || column->slot != predicted->outside_column)
        column++;
    Extent range = model->ranges[column->slot];
    char *title = term_title(first_slot_term(column));
    char *told =
        string_printf("%s is %s, outside its training range of %s to %s", SHOWN_STRING(title),
                      SHOWN_NUMBER(rows_column(rows, column->slot)[predicted->first_outside]),
                      SHOWN_NUMBER(range.least), SHOWN_NUMBER(range.most));
    free(title);
    return told;
}

void describe_outside(const Model *model, const Rows *rows, const Predicted *predicted,
                      Error *error)
{
    char *told = first_outside_told(model, rows, predicted);
    error_set(error, STATUS_FAILED, "%s\nSay --outside flag or --outside missing to go on.", told);
    free(told);
}
