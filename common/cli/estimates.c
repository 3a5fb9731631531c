#include "cli/estimates.h"

void sheet_add_estimate(Sheet *sheet, double estimate, double standard_error, double degrees,
                        double level)
{
    Inference test = infer(estimate, standard_error, degrees);
    double half_width = quantile_for(level, degrees) * standard_error;
    sheet_add_number(sheet, estimate, 6);
    sheet_add_number(sheet, standard_error, 4);
    sheet_add_number(sheet, test.statistic, 4);
    sheet_add_p_value(sheet, test.p);
    sheet_add_number(sheet, estimate - half_width, 5);
    sheet_add_number(sheet, estimate + half_width, 5);
}

void sheet_add_p_value(Sheet *sheet, PValue p)
{
    if (isnormal(p.value) || isnan(p.value)) {
        sheet_add_number(sheet, p.value, 3);
        return;
    }
    Buffer text = {0};
    put_p_value(&text, p);
    sheet_add_heading(sheet, buffer_text(&text));
    buffer_free(&text);
}
