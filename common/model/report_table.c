#include "model/report_table.h"

#include "base/memory.h"

// A term of more rows is summed up in a line; and so is one of more levels beside other terms,
// which it would bury.
enum { MOST_ROWS_LISTED = 100, MOST_LEVELS_BESIDE_OTHERS = 20 };

// The groups of columns that a table may have.
typedef struct {
    bool estimates, tests;
    bool ratios;
    bool intervals; // of the ratios, beside those; else of the estimates
    double level;   // of the intervals
    const AskedTerms *asked;
} TableColumns;

void grid_add_p_value(Grid *grid, double p, int digits)
{
    if (p < 1e-300)
        grid_add_heading(grid, text_of("<1e-300"));
    else
        grid_add_number(grid, p, digits);
}

Inference model_inference_at(const Model *model, size_t row, double level)
{
    Inference test = model_inference(model, row);
    if (level == USUAL_LEVEL)
        return test;
    size_t number = model_number(model, row);
    double half_width = quantile_for(level, model_degrees(model)) * model->fit.std_error[number];
    test.low = model->fit.estimate[number] - half_width;
    test.high = model->fit.estimate[number] + half_width;
    return test;
}

AskedTerms terms_for_people(const Model *model)
{
    enum { MOST_TERMS = 2000 }; // each name is sought among them all
    AskedTerms asked = {0};
    Error ignored;
    if (model->design->count > MOST_TERMS || design_read_asked(&asked, model->design, &ignored))
        return asked;
    asked_terms_free(&asked);
    return (AskedTerms){0};
}

// A level is named by its column already, so only the number is respelt.
char *name_for_people(const Model *model, const AskedTerms *asked, const Coefficient *coefficient)
{
    if (!asked->count || !coefficient->source || coefficient->source->kind == DESIGN_CATEGORY)
        return coefficient_name(model->design, coefficient);
    DesignColumn source = *coefficient->source;
    source.term = term_copy(source.term);
    Term *number = source.kind == DESIGN_SLOPES ? source.term->arguments[1] : source.term;
    term_replace(number, term_as_asked(asked, number));
    Coefficient respelt = *coefficient;
    respelt.source = &source;
    char *name = coefficient_name(model->design, &respelt);
    term_free(source.term);
    return name;
}

static void add_percent_heading(Grid *grid, double share)
{
    char *heading = string_printf("%.10g%%", 100 * share);
    grid_add_heading(grid, text_of(heading));
    free(heading);
}

static void add_headings(Grid *grid, const Model *model, TableColumns columns)
{
    grid_add_text(grid, text_of("term"));
    if (columns.estimates)
        grid_add_heading(grid, text_of("estimate"));
    if (columns.tests) {
        grid_add_heading(grid, text_of("std error"));
        grid_add_heading(grid, text_of(isinf(model_degrees(model)) ? "z" : "t"));
        grid_add_heading(grid, text_of("p"));
    }
    if (columns.ratios)
        grid_add_heading(grid, text_of(model_family(model)->ratio_name));
    if (columns.intervals) {
        add_percent_heading(grid, (1 - columns.level) / 2);
        add_percent_heading(grid, (1 + columns.level) / 2);
    }
    grid_end_row(grid);
}

// The odds ratio of a dollar or a day is so near to 1 that four digits would show only that.
int digits_of_ratio(double estimate)
{
    return (int)fmin(fmax(2 + ceil(-log10(fabs(estimate))), 4), 12);
}

static void add_figures(Grid *grid, const Model *model, size_t row, TableColumns columns)
{
    size_t number = model_number(model, row);
    double estimate = model->fit.estimate[number];
    Inference test = model_inference_at(model, row, columns.level);
    if (columns.estimates)
        grid_add_number(grid, estimate, 6);
    if (columns.tests) {
        grid_add_number(grid, model->fit.std_error[number], 4);
        grid_add_number(grid, test.statistic, 4);
        grid_add_p_value(grid, test.p.value, 3);
    }
    if (columns.ratios) {
        if (!model_coefficient(model, row)->source)
            return;
        grid_add_number(grid, exp(estimate), digits_of_ratio(estimate));
    }
    if (columns.intervals) {
        int digits = columns.ratios ? digits_of_ratio(fmax(fabs(test.low), fabs(test.high))) : 4;
        grid_add_number(grid, columns.ratios ? exp(test.low) : test.low, digits);
        grid_add_number(grid, columns.ratios ? exp(test.high) : test.high, digits);
    }
}

static void add_coefficient(Grid *grid, const Model *model, size_t row, TableColumns columns)
{
    const Coefficient *coefficient = model_coefficient(model, row);
    CoefficientStatus status = model->fit.status[model_number(model, row)];
    bool has_estimate = status != COEFFICIENT_ALIASED && status != COEFFICIENT_REFERENCE;
    bool has_interval = has_estimate && (coefficient->source || !columns.ratios);
    if (!columns.estimates && !has_interval)
        return;
    char *name = name_for_people(model, columns.asked, coefficient);
    grid_add_text(grid, text_of(name));
    free(name);
    if (has_estimate)
        add_figures(grid, model, row, columns);
    else
        grid_add_heading(grid, text_of(status == COEFFICIENT_ALIASED ? "aliased" : "reference"));
    grid_end_row(grid);
}

// Where the rows of the term that starts at `first` end.
static size_t end_of_term(const Model *model, size_t first)
{
    size_t end = first + 1;
    while (end < model->count &&
           model->coefficients[end].source == model->coefficients[first].source)
        end++;
    return end;
}

static bool is_summed_up(const Model *model, size_t first, size_t end)
{
    const DesignColumn *source = model->coefficients[first].source;
    if (!source || !is_factor(source))
        return false;
    size_t rows = end - first, other_rows = model->count - rows - (model_has_bias(model) ? 1 : 0);
    return rows > MOST_ROWS_LISTED ||
           (other_rows && rows / source->width > MOST_LEVELS_BESIDE_OTHERS);
}

// A lasso of thousands of columns may keep only a few.
static bool is_unlisted_zero(const Model *model, size_t row)
{
    return model->count > MOST_ROWS_LISTED &&
           model->fit.status[model_number(model, row)] == COEFFICIENT_ZEROED;
}

static void put_table(Page *page, const Model *model, size_t equation, TableColumns columns)
{
    Grid grid = {0};
    add_headings(&grid, model, columns);
    size_t headings = grid.count, offset = equation * model->count;
    for (size_t first = 0, end; first < model->count; first = end) {
        end = end_of_term(model, first);
        if (is_summed_up(model, first, end))
            continue;
        for (size_t row = offset + first; row < offset + end; row++)
            if (!is_unlisted_zero(model, row))
                add_coefficient(&grid, model, row, columns);
    }
    if (grid.count > headings)
        page_put_grid(page, &grid);
    grid_free(&grid);
}

static void put_large_term(Page *page, const Model *model, size_t first, size_t end)
{
    const DesignColumn *source = model_coefficient(model, first)->source;
    Extent range = EMPTY_EXTENT;
    size_t aliased = 0;
    for (size_t row = first; row < end; row++) {
        size_t number = model_number(model, row);
        if (model->fit.status[number] == COEFFICIENT_ALIASED)
            aliased++;
        extent_include(&range, model->fit.estimate[number]);
    }
    char *title = term_title(source->term);
    char *remark = string_printf("; %zu aliased", aliased);
    page_put_line(page, "%s: %zu levels, with estimates from %.4g to %.4g%s", SHOWN_STRING(title),
                  (end - first) / source->width, range.least, range.most, aliased ? remark : "");
    free(remark);
    free(title);
}

static void put_unlisted(Page *page, const Model *model, size_t equation)
{
    size_t offset = equation * model->count, zeros = 0;
    for (size_t first = 0, end; first < model->count; first = end) {
        end = end_of_term(model, first);
        if (is_summed_up(model, first, end)) {
            put_large_term(page, model, offset + first, offset + end);
            continue;
        }
        for (size_t row = offset + first; row < offset + end; row++)
            if (is_unlisted_zero(model, row))
                zeros++;
    }
    if (zeros)
        page_put_line(page, "Estimates of 0, which are not listed: %zu", zeros);
}

static bool fits_in_one_table(const Model *model, TableColumns columns)
{
    Buffer trial = {0};
    Page page = {&trial};
    for (size_t equation = 0; equation < model->fit.equations; equation++)
        put_table(&page, model, equation, columns);
    bool fits = true;
    Text rest = buffer_text(&trial);
    while (rest.length)
        if (width_on_screen(text_cut_line(&rest)) > REPORT_WIDTH)
            fits = false;
    buffer_free(&trial);
    return fits;
}

static bool has_tests(const Model *model)
{
    for (size_t row = 0; row < model_rows(model); row++)
        if (!isnan(model->fit.std_error[model_number(model, row)]))
            return true;
    return false;
}

// Where one table would be too wide, the intervals get another.
void report_put_table(Page *page, const Model *model)
{
    bool tested = has_tests(model);
    AskedTerms asked = terms_for_people(model);
    TableColumns all = {
        true, tested, model_family(model)->ratio_name != NULL, tested, page->style.level, &asked};
    TableColumns intervals = all;
    intervals.estimates = intervals.tests = false;
    bool is_whole = !tested || page->style.markdown || fits_in_one_table(model, all);
    for (size_t equation = 0; equation < model->fit.equations; equation++) {
        page_end_paragraph(page);
        if (model->class_count > 2)
            page_put_heading(page, "Class %s", SHOWN(model_class_of(model, equation)));
        if (is_whole) {
            put_table(page, model, equation, all);
        } else {
            put_table(page, model, equation,
                      (TableColumns){.estimates = true, .tests = true, .asked = &asked});
            put_table(page, model, equation, intervals);
        }
        put_unlisted(page, model, equation);
    }
    asked_terms_free(&asked);
}
