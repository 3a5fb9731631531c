#include "questions.h"

#include "base/memory.h"
#include "infer/wald.h"
#include "model/report.h"

bool check_has_tests(const Model *model, const char *option, Error *error)
{
    const char *reason = reason_for_no_errors(model);
    if (reason)
        return fail(error, "%s cannot be answered: %s\n%s", option, reason,
                    model->fit.df_residual <= 0 ? "Fit fewer terms, or more rows."
                                                : "Fit it by the default method.");
    if (!model->fit.converged)
        return fail(error, "%s cannot be answered: the fit has not converged", option);
    return true;
}

bool check_has_covariance(const Model *model, const char *option, Error *error)
{
    if (!check_has_tests(model, option, error))
        return false;
    if (fit_test_root(&model->fit)->alone)
        return true;
    return fail(
        error, "%s needs the covariance, which this model's file lacks\n%s", option,
        model->class_count > 2
            ? "Fit it again if it is from 1.0.0; else fit fewer coefficients."
            : remedy_for_covariance(model, "It was too large to store: fit fewer coefficients."));
}

bool check_one_equation(const Model *model, const char *option, Error *error)
{
    if (model->class_count <= 2)
        return true;
    return fail(error,
                "%s is for linear and two-class models, and this one has %zu classes\n"
                "Fit one class against the rest, with -y 'COLUMN=CLASS'.",
                option, model->class_count);
}

void set_add_estimated(CoefficientSet *set, const Model *model, const Coefficient *coefficient)
{
    for (size_t equation = 0; equation < model->fit.equations; equation++) {
        size_t number = equation * model->fit.width + coefficient->column;
        if (model->fit.status[number] == COEFFICIENT_ESTIMATED)
            APPEND(set->numbers, set->count, number);
    }
}

JointTest test_jointly(const Model *model, CoefficientSet set, size_t left_out)
{
    // The file does not give the condition of X'WX. A classical covariance is never singular, and a
    // robust one is taken to be past 1e20 in all, where a root of doubles has six digits left.
    double condition = model_has_robust_errors(model) ? 1e8 : INFINITY;
    double df = (double)(set.count - left_out);
    double chi_squared = wald_chi_squared(&model->fit, set.numbers, set.count, left_out, condition);
    return (JointTest){model_has_sigma(model) ? chi_squared / df : chi_squared,
                       f_tail(chi_squared / df, df, model_degrees(model))};
}
