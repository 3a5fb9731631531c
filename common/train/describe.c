// The statistics of a fit, as R defines them.
#include "base/memory.h"
#include "train/train.h"

static void add_escaped(Document *facts, const char *key, Text text)
{
    Buffer escaped = {0};
    escape_text(&escaped, text);
    document_add(facts, key, buffer_text(&escaped));
    buffer_free(&escaped);
}

static void describe_method(Model *model, const FitSettings *settings)
{
    Document *facts = &model->facts;
    const Method *method = &settings->method;
    document_add(facts, "family", text_of(settings->linear ? "linear" : "logistic"));
    document_add(facts, "target", text_of(layout_target(model->layout)->header));
    if (model->class_count == 2)
        add_escaped(facts, "positive", model_class_of(model, 0));
    document_add(facts, "method", text_of(model->fit.method));
    if (is_penalised(method)) {
        document_add_number(facts, "l1", method->l1);
        document_add_number(facts, "l2", method->l2);
    }
    if (method->rate > 0)
        document_add_number(facts, "rate", method->rate);
    if (settings->errors)
        document_add(facts, "errors", text_of(settings->errors));
    if (method->balanced)
        document_add(facts, "class_weights", text_of("balanced"));
    if (model->fit.separating) {
        char *terms = separating_terms(model);
        document_add(facts, "separated_by", text_of(terms));
        free(terms);
    }
}

static void describe_linear(Model *model, const Sums *sums, const Method *method)
{
    Document *facts = &model->facts;
    const Fit *fit = &model->fit;
    bool bias = model_has_bias(model);
    double total = bias ? fit->null_deviance : fit->uncentred_squares,
           left = total > 0 ? fit->deviance / total : NAN;
    document_add_number(facts, "r2",
                        fit->null_deviance > 0 ? 1 - fit->deviance / fit->null_deviance : NAN);
    document_add_number(facts, "r2_uncentred", bias ? NAN : 1 - left);
    if (method->rma)
        document_add_number(facts, "pearson",
                            sums_centred(sums, 1, 2).hi / sums_weight(sums) /
                                sums_deviation(sums, 1) / sums_deviation(sums, 2));
    if (method->rma || is_penalised(method) || fit->df_residual <= 0)
        return;
    double degrees = (double)fit->rank - bias,
           statistic = degrees > 0 ? (1 - left) / degrees / (left / fit->df_residual) : NAN;
    document_add_number(facts, "adj_r2", 1 - left * (sums->frequency.hi - bias) / fit->df_residual);
    document_add_number(facts, "sigma", fit->sigma);
    if (method->descent)
        return;
    document_add_number(facts, "f_statistic", statistic);
    document_add_number(facts, "f_p_value", f_tail(statistic, degrees, fit->df_residual));
}

static void find_standard_errors(Model *model)
{
    const Fit *fit = &model->fit;
    model->std_error = NEW(double, fit->equations * model->layout->shape.columns);
    for (size_t row = 0; row < fit->equations * model->count; row++) {
        size_t number = model_number(model, row);
        double error = fit->root.alone && !isnan(fit->estimate[number])
                           ? root_standard_error(&fit->root, number)
                           : NAN;
        model->std_error[number] =
            error == 0 && fit->estimate[number] == 0 ? NAN : error; // a reference
    }
}

void train_describe(Model *model, const Training *training, const FitSettings *settings)
{
    Document *facts = &model->facts;
    const Fit *fit = &model->fit;
    const Method *method = &settings->method;
    double rows = training->sums.frequency.hi, parameters = (double)fit->rank + settings->linear;
    bool counts_parameters = !is_penalised(method) && !method->rma;
    describe_method(model, settings);
    document_add_number(facts, "rows", rows);
    training_add_facts(training, facts);
    document_add_number(facts, "df_residual", counts_parameters ? fit->df_residual : NAN);
    if (settings->linear) {
        describe_linear(model, &training->sums, method);
    } else {
        document_add_number(facts, "deviance", fit->deviance);
        document_add_number(facts, "null_deviance", fit->null_deviance);
    }
    document_add_number(facts, "log_likelihood", method->rma ? NAN : fit->log_likelihood);
    if (counts_parameters) {
        document_add_number(facts, "aic", 2 * parameters - 2 * fit->log_likelihood);
        document_add_number(facts, "bic", log(rows) * parameters - 2 * fit->log_likelihood);
    }
    if (fit->iterative) {
        document_add_number(facts, "iterations", (double)fit->iterations);
        document_add(facts, "converged", text_of(fit->converged ? "yes" : "no"));
    }
    find_standard_errors(model);
}
