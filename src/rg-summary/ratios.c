// The exponentials of the slopes and of their limits: odds ratios, or rate ratios.
#include "base/memory.h"
#include "model/report_table.h"
#include "questions.h"

static void add_ratio(Inquiry *inquiry, const AskedTerms *asked, size_t row)
{
    const Model *model = inquiry->models;
    Sheet *sheet = &inquiry->sheet;
    size_t number = model_number(model, row);
    bool is_aliased = model->fit.status[number] == COEFFICIENT_ALIASED;
    double estimate = is_aliased ? NAN : model->fit.estimate[number];
    Inference test = model_inference_at(model, row, inquiry->level);
    int digits = digits_of_ratio(fmax(fabs(test.low), fabs(test.high)));

    char *name = name_for_people(model, asked, model_coefficient(model, row));
    sheet_add_text(sheet, text_of(name));
    free(name);
    sheet_add_number(sheet, exp(estimate), digits_of_ratio(estimate));
    sheet_add_number(sheet, exp(test.low), digits);
    sheet_add_number(sheet, exp(test.high), digits);
    sheet_add_p_value(sheet, test.p);
    if (model->class_count > 2)
        sheet_add_heading(sheet, model_class_of(model, row / model->count));
    sheet_end_row(sheet);
}

bool answer_ratios(Inquiry *inquiry, Error *error)
{
    const Model *model = inquiry->models;
    if (!model_family(model)->ratio_name)
        return fail(error, "--ratios is for a logistic or Poisson model, and this one is linear\n"
                           "Its estimates are differences, and are in the model's own table.");
    sheet_add_header(&inquiry->sheet,
                     model->class_count > 2 ? "term,ratio,ci_low,ci_high,p_value,class"
                                            : "term,ratio,ci_low,ci_high,p_value",
                     1);
    AskedTerms asked = inquiry->sheet.aligned ? terms_for_people(model) : (AskedTerms){0};
    for (size_t row = 0; row < model_rows(model); row++)
        if (model_coefficient(model, row)->source)
            add_ratio(inquiry, &asked, row);
    asked_terms_free(&asked);
    return true;
}
