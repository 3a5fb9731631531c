#include "model/report_table.h"

#include "base/memory.h"

// A term with more rows than this is summed up in a line.
enum { MOST_ROWS_LISTED = 100 };

// The groups of columns that a table may have.
typedef struct {
    bool estimates, tests;
    bool odds_ratios;
    bool intervals; // of the odds ratios, beside those; else of the estimates
} TableColumns;

void grid_add_p_value(Grid *grid, double p, int digits)
{
    if (p < 1e-300)
        grid_add_heading(grid, text_of("<1e-300"));
    else
        grid_add_number(grid, p, digits);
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
    if (columns.odds_ratios)
        grid_add_heading(grid, text_of("odds ratio"));
    if (columns.intervals) {
        grid_add_heading(grid, text_of("2.5%"));
        grid_add_heading(grid, text_of("97.5%"));
    }
    grid_end_row(grid);
}

// The odds ratio of a dollar or a day is so near to 1 that four digits would show only that.
static int digits_of_odds(double estimate)
{
    return (int)fmin(fmax(2 + ceil(-log10(fabs(estimate))), 4), 12);
}

static void add_figures(Grid *grid, const Model *model, size_t row, TableColumns columns)
{
    size_t number = model_number(model, row);
    double estimate = model->fit.estimate[number];
    Inference test = model_inference(model, row);
    if (columns.estimates)
        grid_add_number(grid, estimate, 6);
    if (columns.tests) {
        grid_add_number(grid, model->fit.std_error[number], 4);
        grid_add_number(grid, test.statistic, 4);
        grid_add_p_value(grid, test.p.value, 3);
    }
    if (columns.odds_ratios) {
        if (!model_coefficient(model, row)->source)
            return;
        grid_add_number(grid, exp(estimate), digits_of_odds(estimate));
    }
    if (columns.intervals) {
        int digits =
            columns.odds_ratios ? digits_of_odds(fmax(fabs(test.low), fabs(test.high))) : 4;
        grid_add_number(grid, columns.odds_ratios ? exp(test.low) : test.low, digits);
        grid_add_number(grid, columns.odds_ratios ? exp(test.high) : test.high, digits);
    }
}

static void add_coefficient(Grid *grid, const Model *model, size_t row, TableColumns columns)
{
    const Coefficient *coefficient = model_coefficient(model, row);
    CoefficientStatus status = model->fit.status[model_number(model, row)];
    bool has_estimate = status != COEFFICIENT_ALIASED && status != COEFFICIENT_REFERENCE;
    bool has_interval = has_estimate && (coefficient->source || !columns.odds_ratios);
    if (!columns.estimates && !has_interval)
        return;
    char *name = coefficient_name(model->design, coefficient);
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

static void put_table(Buffer *out, const Model *model, size_t equation, TableColumns columns)
{
    Grid grid = {0};
    add_headings(&grid, model, columns);
    size_t headings = grid.count;
    for (size_t first = 0, end; first < model->count; first = end) {
        end = end_of_term(model, first);
        if (end - first > MOST_ROWS_LISTED)
            continue;
        for (size_t row = first; row < end; row++)
            add_coefficient(&grid, model, equation * model->count + row, columns);
    }
    Buffer text = {0};
    bool has_rows = grid.count > headings;
    grid_put(&text, &grid);
    if (has_rows)
        buffer_printf(out, "\n%s", buffer_string(&text));
    buffer_free(&text);
}

static void put_large_term(Buffer *out, const Model *model, size_t first, size_t end)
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
    buffer_printf(out, "%s: %zu levels, with estimates from %.4g to %.4g", SHOWN_STRING(title),
                  (end - first) / source->width, range.least, range.most);
    if (aliased)
        buffer_printf(out, "; %zu aliased", aliased);
    buffer_put_char(out, '\n');
    free(title);
}

static void put_large_terms(Buffer *out, const Model *model, size_t equation)
{
    size_t start = out->length, offset = equation * model->count;
    for (size_t first = 0, end; first < model->count; first = end) {
        end = end_of_term(model, first);
        if (end - first <= MOST_ROWS_LISTED)
            continue;
        if (out->length == start)
            buffer_put_char(out, '\n');
        put_large_term(out, model, offset + first, offset + end);
    }
}

static bool fits_in_one_table(const Model *model, TableColumns columns)
{
    Buffer trial = {0};
    for (size_t equation = 0; equation < model->fit.equations; equation++)
        put_table(&trial, model, equation, columns);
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
void report_put_table(Buffer *out, const Model *model)
{
    bool tested = has_tests(model), has_odds = model->class_count > 0;
    TableColumns all = {true, tested, has_odds, tested};
    bool is_whole = !tested || fits_in_one_table(model, all);
    for (size_t equation = 0; equation < model->fit.equations; equation++) {
        if (model->class_count > 2)
            buffer_printf(out, "\nClass %s\n", SHOWN(model_class_of(model, equation)));
        if (is_whole) {
            put_table(out, model, equation, all);
        } else {
            put_table(out, model, equation, (TableColumns){.estimates = true, .tests = true});
            put_table(out, model, equation,
                      (TableColumns){.odds_ratios = has_odds, .intervals = true});
        }
        put_large_terms(out, model, equation);
    }
}
