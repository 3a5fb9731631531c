// Each term's variance inflation, from the classical covariance.
#include "fit/inflation.h"
#include "base/memory.h"
#include "whole_terms.h"

static void add_terms(Sheet *sheet, const WholeTerms *terms, const CovarianceRoot *root)
{
    CoefficientSet slopes = {0};
    size_t *sizes = NEW(size_t, terms->count);
    for (size_t i = 0; i < terms->count; i++) {
        const WholeTerm *term = &terms->items[i];
        sizes[i] = term->estimated.count;
        for (size_t j = 0; j < sizes[i]; j++)
            APPEND(slopes.numbers, slopes.count, term->estimated.numbers[j]);
    }
    double *inflations = variance_inflations(root, slopes.numbers, sizes, terms->count);
    add_header(sheet, "term,df,vif");
    for (size_t i = 0; i < terms->count; i++) {
        sheet_add_text(sheet, text_of(terms->items[i].title));
        sheet_add_number(sheet, (double)sizes[i], 6);
        sheet_add_number(sheet, inflations[i], 4);
        sheet_end_row(sheet);
    }
    free(inflations);
    free(sizes);
    free(slopes.numbers);
}

bool answer_inflation(Inquiry *inquiry, Error *error)
{
    const Model *model = inquiry->models;
    if (!check_one_equation(model, "--vif", error) || !check_has_covariance(model, "--vif", error))
        return false;
    if (model->fit.reduced_place)
        return fail(error,
                    "--vif needs the covariance of every level, and %s is absorbed\n"
                    "Ask it of a model without that category.",
                    SHOWN(document_text(&model->facts, "absorbed")));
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
    note_terms_left_out(&terms, inquiry->context);
    add_terms(&inquiry->sheet, &terms, root);
    whole_terms_free(&terms);
    return true;
}
