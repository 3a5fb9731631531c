// Each model against the next smaller one, as R's anova does: by F, with the variance of the
// largest, or by the likelihood ratio. Where those do not hold, by Wald's test in the larger.
#include "base/memory.h"
#include "nesting.h"

typedef struct {
    const Model *small, *large;
    const Model *largest; // of all
    double df;
} Step;

static bool is_plain_optimum(const Model *model)
{
    return model->fit.kind == FIT_LEAST_SQUARES || model->fit.kind == FIT_MAXIMUM_LIKELIHOOD;
}

static bool needs_wald(const Step *step)
{
    return model_has_robust_errors(step->large) || !is_plain_optimum(step->small) ||
           !is_plain_optimum(step->large);
}

static bool test_by_wald(const Step *step, JointTest *test, Error *error)
{
    if (!check_has_covariance(step->large, "--anova", error))
        return false;
    CoefficientSet added = added_coefficients(step->small, step->large);
    bool only_adds = (double)added.count == step->df;
    if (only_adds)
        *test = test_jointly(step->large, added, 0);
    free(added.numbers);
    if (!only_adds)
        return fail(error,
                    "robust errors and separated classes need Wald's test, and so a second model "
                    "that only adds to the first's terms, none of them absorbed\n"
                    "Give it those terms first, and then the new ones.");
    return true;
}

static bool test_by_deviance(const Step *step, JointTest *test, Error *error)
{
    // A logistic fit stops within about ten digits of its least deviance.
    const double tolerance = 1e-8;
    double before = model_deviance(step->small), gain = before - model_deviance(step->large);
    if (gain < -tolerance * before)
        return fail(error, "the larger fits worse, so they were fitted to different rows");
    gain = fmax(gain, 0);
    double degrees = INFINITY, ratio = gain / step->df;
    *test = (JointTest){gain};
    if (model_has_sigma(step->largest)) {
        const Fit *largest = &step->largest->fit;
        ratio /= largest->sigma * largest->sigma;
        degrees = largest->df_residual;
        test->statistic = ratio;
    }
    test->p = f_tail(ratio, step->df, degrees);
    return true;
}

static bool test_step(const Step *step, JointTest *test, Error *error)
{
    if (!check_same_rows(step->small, step->large, error) ||
        !check_nested(step->small, step->large, error))
        return false;
    if (step->df == 0)
        return true;
    return needs_wald(step) ? test_by_wald(step, test, error) : test_by_deviance(step, test, error);
}

// Those of one size keep their order.
static void sort_by_size(Inquiry *inquiry, size_t *order)
{
    for (size_t i = 0; i < inquiry->count; i++) {
        size_t place = i;
        double degrees = inquiry->models[i].fit.df_residual;
        while (place && inquiry->models[order[place - 1]].fit.df_residual < degrees) {
            order[place] = order[place - 1];
            place--;
        }
        order[place] = i;
    }
}

static void add_model(Inquiry *inquiry, size_t place, double df, JointTest test)
{
    Sheet *sheet = &inquiry->sheet;
    sheet_add_text(sheet, text_of(inquiry->paths[place]));
    sheet_add_number(sheet, inquiry->models[place].fit.df_residual, 6);
    sheet_add_number(sheet, model_deviance(&inquiry->models[place]), 6);
    sheet_add_number(sheet, df, 6);
    sheet_add_number(sheet, test.statistic, 5);
    sheet_add_p_value(sheet, test.p);
    sheet_end_row(sheet);
}

static bool add_models(Inquiry *inquiry, const size_t *order, Error *error)
{
    static const JointTest untested = {NAN, {NAN, NAN}};
    const Model *models = inquiry->models;
    sheet_add_header(&inquiry->sheet, "model,df_residual,deviance,df,statistic,p_value", 1);
    add_model(inquiry, order[0], NAN, untested);
    for (size_t i = 1; i < inquiry->count; i++) {
        const char *path = inquiry->paths[order[i]];
        Step step = {&models[order[i - 1]], &models[order[i]], &models[order[inquiry->count - 1]]};
        step.df = step.small->fit.df_residual - step.large->fit.df_residual;
        JointTest test = untested;
        if (!test_step(&step, &test, error)) {
            error_prefix(error, "%s and %s: ", SHOWN_STRING(inquiry->paths[order[i - 1]]),
                         SHOWN_STRING(path));
            return false;
        }
        add_model(inquiry, order[i], step.df, test);
        if (step.df > 0 && needs_wald(&step))
            context_note(inquiry->context,
                         isnan(test.statistic)
                             ? "%s has no test, since its errors do not determine one"
                             : "the test of %s is Wald's, with that model's own errors",
                         SHOWN_STRING(path));
    }
    return true;
}

bool answer_nested_models(Inquiry *inquiry, Error *error)
{
    for (size_t i = 0; i < inquiry->count; i++) {
        if (!check_has_tests(&inquiry->models[i], "--anova", error)) {
            error_prefix(error, "%s: ", SHOWN_STRING(inquiry->paths[i]));
            return false;
        }
    }
    size_t *order = NEW(size_t, inquiry->count);
    sort_by_size(inquiry, order);
    bool ok = add_models(inquiry, order, error);
    free(order);
    return ok;
}
