// Each term's variance inflation, from the classical covariance.
#include "infer/inflation.h"
#include "base/memory.h"
#include "base/short_list.h"
#include "whole_terms.h"

// The other terms then explain some of its columns wholly, and its inflation has no bound.
static bool is_confounded(const WholeTerms *terms, size_t place)
{
    for (size_t other = place + 1; other < terms->count; other++)
        if (is_aliased_with(terms, other, place))
            return true;
    return terms->items[place].aliased > 0;
}

static void add_terms(Inquiry *inquiry, const WholeTerms *terms, const CovarianceRoot *root)
{
    Sheet *sheet = &inquiry->sheet;
    CoefficientSet slopes = {0};
    size_t *sizes = NEW(size_t, terms->count);
    for (size_t i = 0; i < terms->count; i++) {
        const WholeTerm *term = &terms->items[i];
        sizes[i] = term->estimated.count;
        for (size_t j = 0; j < sizes[i]; j++)
            APPEND(slopes.numbers, slopes.count, term->estimated.numbers[j]);
    }
    double *inflations = variance_inflations(root, slopes.numbers, sizes, terms->count);
    ShortList confounded = {0};
    sheet_add_header(sheet, "term,df,vif", 1);
    for (size_t i = 0; i < terms->count; i++) {
        if (is_confounded(terms, i)) {
            short_list_add(&confounded, text_of(terms->items[i].title));
            inflations[i] = NAN;
        }
        sheet_add_text(sheet, text_of(terms->items[i].title));
        sheet_add_number(sheet, (double)sizes[i], 6);
        sheet_add_number(sheet, inflations[i], 4);
        sheet_end_row(sheet);
    }
    if (confounded.count)
        context_note(inquiry->context, "aliased columns leave the inflation of %s undetermined",
                     short_list_finish(&confounded));
    short_list_free(&confounded);
    free(inflations);
    free(sizes);
    free(slopes.numbers);
}

bool answer_inflation(Inquiry *inquiry, Error *error)
{
    const Model *model = inquiry->models;
    if (!check_one_equation(model, "--vif", error) || !check_has_tests(model, "--vif", error))
        return false;
    if (model_absorbed(model))
        return fail(error,
                    "--vif needs the covariance of every level, and %s is absorbed\n"
                    "Ask it of a model without that category.",
                    SHOWN_STRING(model_absorbed(model)));
    // The factors do not depend on the covariance's scale, so the sandwich's bread will do.
    const CovarianceRoot *root =
        model_has_robust_errors(model) ? &model->fit.bread : &model->fit.root;
    if (!root->alone)
        return fail(error, "--vif needs the classical covariance, which this model's file lacks\n"
                           "Fit it again, without robust errors or sampling weights.");
    if (!model_has_bias(model))
        context_note(inquiry->context,
                     "without a bias, columns count as alike merely for lying far from 0");
    WholeTerms terms = whole_terms_of(model);
    add_terms(inquiry, &terms, root);
    whole_terms_free(&terms);
    return true;
}
