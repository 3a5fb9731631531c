#include "train/describe.h"

#include "base/memory.h"
#include "train/remarks.h"

static void describe_method(Model *model, const Method *method)
{
    Facts *facts = &model->facts;
    if (is_penalised(method)) {
        facts->l1 = method->l1;
        facts->l2 = method->l2;
    }
    if (method->rate > 0)
        facts->rate = method->rate;
    facts->lags = method->lags;
    facts->balanced = method->balanced;
    if (model->fit.separating)
        facts->separated_by = separating_terms(model);
    facts->fitted_with_levels = terms_fitted_with_levels(model);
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
    model->facts.f_statistic = statistic;
    model->facts.f_p_value = f_tail(statistic, slopes, model_degrees(model));
}

static void describe_squares(Model *model, const Sums *sums)
{
    Facts *facts = &model->facts;
    const Fit *fit = &model->fit;
    bool has_bias = model_has_bias(model);
    double total = has_bias ? fit->null_deviance : fit->uncentred_squares;
    double unexplained = total > 0 ? fit->deviance / total : NAN;
    if (fit->null_deviance > 0)
        facts->r2 = 1 - fit->deviance / fit->null_deviance;
    if (!has_bias)
        facts->r2_uncentred = 1 - unexplained;
    if (fit->kind == FIT_MAJOR_AXIS) {
        size_t x = BIAS_COLUMN + 1, y = design_target(model->design)->slot;
        double covariance = sums_centred(sums, x, y).hi / sums_weight(sums);
        facts->pearson = covariance / sums_deviation(sums, x) / sums_deviation(sums, y);
    }
    if (!counts_parameters(fit) || fit->df_residual <= 0)
        return;
    double df_total = has_bias ? sums_frequency(sums) - 1 : sums_frequency(sums);
    facts->adj_r2 = 1 - unexplained * df_total / fit->df_residual;
    facts->sigma = fit->sigma;
    if (fit->kind == FIT_LEAST_SQUARES)
        describe_f_test(model, unexplained);
}

// A variance that is estimated counts among the parameters.
static void describe_likelihood(Model *model, double rows, size_t variances)
{
    Facts *facts = &model->facts;
    const Fit *fit = &model->fit;
    if (fit->kind != FIT_MAJOR_AXIS)
        facts->log_likelihood = fit->log_likelihood;
    if (!counts_parameters(fit))
        return;
    double parameters = (double)(fit->rank + variances);
    facts->aic = 2 * parameters - 2 * fit->log_likelihood;
    facts->bic = log(rows) * parameters - 2 * fit->log_likelihood;
}

void describe_model(Model *model, const Training *training, const Method *method)
{
    Facts *facts = &model->facts;
    const Fit *fit = &model->fit;
    double rows = sums_frequency(&training->sums);
    describe_method(model, method);
    facts->rows = rows;
    training_add_facts(training, facts);
    if (counts_parameters(fit))
        facts->df_residual = fit->df_residual;
    if (model_family(model)->is_least_squares) {
        describe_squares(model, &training->sums);
        describe_likelihood(model, rows, 1);
    } else {
        facts->deviance = fit->deviance;
        facts->null_deviance = fit->null_deviance;
        describe_likelihood(model, rows, 0);
    }
}
