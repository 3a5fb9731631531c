#include "train/describe.h"

#include "base/memory.h"
#include "train/remarks.h"

// Frees the buffer.
static void add_buffer(Document *facts, const char *key, Buffer *value)
{
    if (value->length)
        document_add(facts, key, buffer_text(value));
    buffer_free(value);
}

static void describe_errors(Document *facts, const Fit *fit, const Method *method)
{
    static const char *const names[] = {
        [ERRORS_CLASSICAL] = "",      [ERRORS_HC1] = "hc1", [ERRORS_HC3] = "hc3",
        [ERRORS_CLUSTER] = "cluster", [ERRORS_HAC] = "hac", [ERRORS_EXPECTED] = "expected"};
    Buffer name = {0};
    buffer_puts(&name, names[fit->errors]);
    if (fit->errors == ERRORS_HAC)
        buffer_printf(&name, ":%zu", method->lags);
    add_buffer(facts, "errors", &name);
    if (fit->clusters)
        document_add_number(facts, "clusters", (double)fit->clusters);
}

static void describe_absorbed(Document *facts, const Design *design)
{
    for (size_t i = 0; i < design->count; i++)
        if (is_absorbed(design, &design->columns[i]))
            document_add(facts, "absorbed", text_of(design->columns[i].header));
}

static void describe_method(Model *model, const Method *method)
{
    Document *facts = &model->facts;
    document_add(facts, "family", text_of(model_family(model)->name));
    document_add(facts, "target", text_of(design_target(model->design)->header));
    if (model->class_count == 2) {
        Buffer positive = {0};
        escape_text(&positive, model_class_of(model, 0));
        add_buffer(facts, "positive", &positive);
    }
    document_add(facts, "method", text_of(fit_kind_names[model->fit.kind]));
    if (is_penalised(method)) {
        document_add_number(facts, "l1", method->l1);
        document_add_number(facts, "l2", method->l2);
    }
    if (method->rate > 0)
        document_add_number(facts, "rate", method->rate);
    describe_absorbed(facts, model->design);
    describe_errors(facts, &model->fit, method);
    if (method->balanced)
        document_add(facts, "class_weights", text_of("balanced"));
    if (model->fit.separating) {
        char *terms = separating_terms(model);
        document_add(facts, "separated_by", text_of(terms));
        free(terms);
    }
    char *unheld = unheld_terms(model);
    if (unheld)
        document_add(facts, "fitted_with_levels", text_of(unheld));
    free(unheld);
}

// Whether the rank is the number of parameters that were free.
static bool counts_parameters(const Fit *fit)
{
    return !is_penalised_kind(fit->kind) && fit->kind != FIT_MAJOR_AXIS;
}

// `unexplained` is the share of the squares that the residuals hold.
static void describe_f_test(Model *model, double unexplained)
{
    const Fit *fit = &model->fit;
    double slopes = (double)(model_has_bias(model) ? fit->rank - 1 : fit->rank);
    if (slopes == 0)
        return;
    double statistic = fit->errors == ERRORS_CLASSICAL
                           ? (1 - unexplained) / slopes / (unexplained / fit->df_residual)
                           : fit->wald_statistic;
    document_add_number(&model->facts, "f_statistic", statistic);
    Buffer p_value = {0};
    put_p_value(&p_value, f_tail(statistic, slopes, model_degrees(model)));
    add_buffer(&model->facts, "f_p_value", &p_value);
}

static void describe_squares(Model *model, const Sums *sums)
{
    Document *facts = &model->facts;
    const Fit *fit = &model->fit;
    bool has_bias = model_has_bias(model);
    double total = has_bias ? fit->null_deviance : fit->uncentred_squares;
    double unexplained = total > 0 ? fit->deviance / total : NAN;
    if (fit->null_deviance > 0)
        document_add_number(facts, "r2", 1 - fit->deviance / fit->null_deviance);
    if (!has_bias)
        document_add_number(facts, "r2_uncentred", 1 - unexplained);
    if (fit->kind == FIT_MAJOR_AXIS) {
        size_t x = BIAS_COLUMN + 1, y = design_target(model->design)->slot;
        double covariance = sums_centred(sums, x, y).hi / sums_weight(sums);
        document_add_number(facts, "pearson",
                            covariance / sums_deviation(sums, x) / sums_deviation(sums, y));
    }
    if (!counts_parameters(fit) || fit->df_residual <= 0)
        return;
    double df_total = has_bias ? sums_frequency(sums) - 1 : sums_frequency(sums);
    document_add_number(facts, "adj_r2", 1 - unexplained * df_total / fit->df_residual);
    document_add_number(facts, "sigma", fit->sigma);
    if (fit->kind == FIT_LEAST_SQUARES)
        describe_f_test(model, unexplained);
}

static void describe_likelihood(Model *model, double rows)
{
    Document *facts = &model->facts;
    const Fit *fit = &model->fit;
    if (fit->kind != FIT_MAJOR_AXIS)
        document_add_number(facts, "log_likelihood", fit->log_likelihood);
    if (!counts_parameters(fit))
        return;
    double parameters = (double)(model_family(model)->has_dispersion ? fit->rank + 1 : fit->rank);
    document_add_number(facts, "aic", 2 * parameters - 2 * fit->log_likelihood);
    document_add_number(facts, "bic", log(rows) * parameters - 2 * fit->log_likelihood);
}

void describe_model(Model *model, const Training *training, const Method *method)
{
    Document *facts = &model->facts;
    const Fit *fit = &model->fit;
    double rows = sums_frequency(&training->sums);
    describe_method(model, method);
    document_add_number(facts, "rows", rows);
    training_add_facts(training, facts);
    if (counts_parameters(fit))
        document_add_number(facts, "df_residual", fit->df_residual);
    if (model_family(model)->is_least_squares) {
        describe_squares(model, &training->sums);
    } else {
        document_add_number(facts, "deviance", fit->deviance);
        document_add_number(facts, "null_deviance", fit->null_deviance);
    }
    describe_likelihood(model, rows);
    if (fit->iterative) {
        document_add_number(facts, "iterations", (double)fit->iterations);
        document_add(facts, "converged", text_of(fit->converged ? "yes" : "no"));
    }
}
