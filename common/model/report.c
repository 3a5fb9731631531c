#include "model/report.h"

#include "base/memory.h"
#include "cli/grid.h"
#include "model/formula.h"

static void put_title(Buffer *out, const Model *model)
{
    const Document *facts = &model->facts;
    buffer_printf(out, "%s model of %s", model->layout->shape.linear ? "Linear" : "Logistic",
                  SHOWN_STRING(layout_target(model->layout)->header));
    if (model->class_count)
        buffer_printf(out, " (%s against %s)",
                      model->class_count == 2 ? SHOWN(model_class_of(model, 0)) : "each class",
                      model->fit.equations == model->class_count
                          ? "all"
                          : SHOWN(names_text(&model->layout->classes, model->classes[0])));
    buffer_printf(out, "\nMethod: %s", SHOWN(document_text(facts, "method")));
    static const char *const settings[] = {"l1", "l2", "errors", "class_weights"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (document_find(facts, settings[i]))
            buffer_printf(out, ", %s %s", settings[i], SHOWN(document_text(facts, settings[i])));
    for (const Part *part = model->layout->parts; part->kind != PART_TARGET; part++)
        if (part->kind <= PART_OFFSET)
            buffer_printf(out, ", %s", SHOWN_STRING(part->header));
    buffer_puts(out, "\n\n");
}

static void add_coefficient(Grid *grid, const Model *model, size_t row, bool tested)
{
    const Coefficient *coefficient = &model->coefficients[row % model->count];
    double estimate = model->fit.estimate[model_number(model, row)],
           error = model->std_error[model_number(model, row)];
    Inference test = infer(estimate, error, model_degrees(model));
    char *name = coefficient_name(model->layout, coefficient);
    if (model->class_count > 2)
        grid_add_text(grid, model_class_of(model, row / model->count));
    grid_add_text(grid, text_of(name));
    free(name);
    if (isnan(estimate) || (tested && isnan(error))) {
        grid_add_heading(grid, text_of(isnan(estimate) ? "aliased" : "reference"));
        return;
    }
    const double cells[] = {estimate, error, test.statistic, test.p_value, test.low, test.high};
    const int digits[] = {6, 4, 4, 3, 5, 5};
    for (size_t i = 0; i < (tested ? COUNT_OF(cells) : 1); i++)
        grid_add_number(grid, cells[i], digits[i]);
    const double ratios[] = {estimate, test.low, test.high};
    for (size_t i = 0;
         model->class_count && coefficient->part && i < (tested ? COUNT_OF(ratios) : 1); i++)
        grid_add_number(grid, exp(ratios[i]), 4);
}

static void put_coefficients(Buffer *out, const Model *model)
{
    bool tested = false, linear = model->layout->shape.linear;
    for (size_t row = 0; row < model->fit.equations * model->count; row++)
        tested |= !isnan(model->std_error[model_number(model, row)]);
    Grid grid = {0};
    if (model->class_count > 2)
        grid_add_text(&grid, text_of("class"));
    grid_add_text(&grid, text_of("term"));
    const char *headings = linear   ? tested ? "estimate,std error,t,p,2.5%,97.5%" : "estimate"
                           : tested ? "estimate,std error,z,p,2.5%,97.5%,odds ratio,2.5%,97.5%"
                                    : "estimate,odds ratio";
    for (Text rest = text_of(headings); rest.length;)
        grid_add_heading(&grid, text_cut(&rest, ','));
    grid_end_row(&grid);
    for (size_t row = 0; row < model->fit.equations * model->count; row++) {
        add_coefficient(&grid, model, row, tested);
        grid_end_row(&grid);
    }
    grid_put(out, &grid);
}

static void put_statistics(Buffer *out, const Document *facts)
{
    static const char *const labels[][2] = {
        {"rows", "Rows fitted"},
        {"rows_dropped", "Rows dropped"},
        {"rows_zero_weight", "Rows of weight 0"},
        {"df_residual", "Residual degrees of freedom"},
        {"r2", "R squared"},
        {"r2_uncentred", "R squared, uncentred"},
        {"adj_r2", "R squared, adjusted"},
        {"pearson", "Correlation"},
        {"sigma", "Residual standard error"},
        {"f_statistic", "F statistic"},
        {"f_p_value", "Its p-value"},
        {"deviance", "Deviance"},
        {"null_deviance", "Null deviance"},
        {"log_likelihood", "Log-likelihood"},
        {"aic", "AIC"},
        {"bic", "BIC"},
        {"iterations", "Iterations"},
    };
    Grid grid = {0};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (!document_find(facts, labels[i][0]))
            continue;
        grid_add_text(&grid, text_of(labels[i][1]));
        grid_add_number(&grid, document_number(facts, labels[i][0]), 6);
        grid_end_row(&grid);
    }
    buffer_put_char(out, '\n');
    grid_put(out, &grid);
}

static void put_remarks(Buffer *out, const Document *facts)
{
    Buffer remarks = {0};
    for (const Entry *entry = facts->entries; entry < facts->entries + facts->count; entry++) {
        Text column = entry->value, count = text_cut(&column, ' ');
        if (text_is(entry->key, "missing"))
            buffer_printf(&remarks, "%s is missing in %s row%s.\n", SHOWN(column), SHOWN(count),
                          text_is(count, "1") ? "" : "s");
        else if (text_is(entry->key, "separated_by"))
            buffer_printf(&remarks, "The classes are separated by %s, so the fit is Firth's.\n",
                          SHOWN(entry->value));
        else if (text_is(entry->key, "converged") && text_is(entry->value, "no"))
            buffer_puts(&remarks, "The fit has NOT converged.\n");
    }
    if (remarks.length)
        buffer_printf(out, "\n%s", buffer_string(&remarks));
    buffer_free(&remarks);
}

static void put_formulas(Buffer *out, const Model *model)
{
    const char *target = layout_target(model->layout)->header;
    if (model->class_count > 2)
        buffer_puts(
            out,
            "\nEach class's score, for a spreadsheet table (its probability is in proportion to EXP(score)):\n");
    else
        buffer_printf(out, "\n%s%s, for a spreadsheet table:\n",
                      model->class_count ? "The probability for " : "", SHOWN_STRING(target));
    for (size_t equation = 0; equation < model->fit.equations; equation++) {
        if (model->class_count > 2)
            buffer_printf(out, "class %s:\n", SHOWN(model_class_of(model, equation)));
        buffer_puts(out, model->class_count == 2 ? "=1/(1+EXP(-(" : "=");
        formula_put(out, model, equation);
        buffer_puts(out, model->class_count == 2 ? ")))\n" : "\n");
    }
}

void report_put(Buffer *out, const Model *model)
{
    put_title(out, model);
    put_coefficients(out, model);
    put_statistics(out, &model->facts);
    put_remarks(out, &model->facts);
    put_formulas(out, model);
}
