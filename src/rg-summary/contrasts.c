// Tests of sums of coefficients. A contrast is parsed as a term, whose parts name the table's rows.
#include "base/memory.h"
#include "model/combination.h"
#include "model/report_table.h"
#include "questions.h"

typedef struct {
    const Model *model;
    Names names;     // of the coefficients
    size_t *rows;    // of the table, for each name
    double *weights; // for each row, in the contrast at hand
    double constant;
    Error *error;
} Contrast;

// Takes over the name. Splines with different knots share one, which then stands for neither.
static void add_name(Contrast *contrast, char *name, size_t row)
{
    size_t known = contrast->names.count, place = names_add(&contrast->names, text_of(name));
    if (place == known)
        contrast->rows[place] = row;
    else if (contrast->rows[place] != row)
        contrast->rows[place] = NOT_FOUND;
    free(name);
}

// Each goes by its name in the report, and by that in the model's table.
static void name_coefficients(Contrast *contrast)
{
    const Model *model = contrast->model;
    AskedTerms asked = terms_for_people(model);
    contrast->rows = NEW(size_t, 2 * model->count);
    for (size_t row = 0; row < model->count; row++) {
        add_name(contrast, name_for_people(model, &asked, &model->coefficients[row]), row);
        add_name(contrast, coefficient_name(model->design, &model->coefficients[row]), row);
    }
    asked_terms_free(&asked);
}

// In another case too, if only one matches so. Or NOT_FOUND.
static size_t row_named(const Contrast *contrast, Text name)
{
    size_t place = names_find(&contrast->names, name);
    if (place != NOT_FOUND)
        return contrast->rows[place];
    for (size_t i = 0; i < contrast->names.count; i++) {
        if (!text_equal_ignoring_case(names_text(&contrast->names, i), name))
            continue;
        if (place != NOT_FOUND)
            return NOT_FOUND;
        place = i;
    }
    return place == NOT_FOUND ? NOT_FOUND : contrast->rows[place];
}

// What stands in braces may be any name in the table.
static size_t row_of_term(const Contrast *contrast, const Term *term)
{
    size_t row = term->kind == TERM_COLUMN ? row_named(contrast, term->text) : NOT_FOUND;
    if (row != NOT_FOUND)
        return row;
    char *title = term_title(term);
    row = row_named(contrast, text_of(title));
    free(title);
    return row;
}

// One that holds the name, as coalesce(Age,28) holds Age; or else the nearest, or the last.
static Text name_to_suggest(const Names *names, const char *wanted)
{
    if (!names->entries)
        return text_of("");
    for (size_t i = names->count; i--;) {
        Text name = names_text(names, i);
        if (memmem(name.bytes, name.length, wanted, strlen(wanted)))
            return name;
    }
    size_t nearest = names_nearest(names, text_of(wanted));
    return names_text(names, nearest == NOT_FOUND ? names->count - 1 : nearest);
}

static bool fail_as_unknown(const Contrast *contrast, const Term *term)
{
    char *title = term_title(term);
    error_set(
        contrast->error, STATUS_FAILED,
        "the model has no one coefficient %s\n"
        "Add or subtract multiples of the names in its table, such as (%s).%s",
        SHOWN_STRING(title), SHOWN(name_to_suggest(&contrast->names, title)),
        term->kind == TERM_IS
            ? " Each level stands in brackets: (Zone=a)-(Zone=b). To test a slope of 1, write GR-1."
            : "");
    free(title);
    return false;
}

// A copy of a product without its numbers and signs, which go into `scale`. NULL if that is all.
static Term *without_multiples(const Term *term, double *scale)
{
    double number;
    if (term_is_constant(term, &number)) {
        *scale *= number;
        return NULL;
    }
    if (term->kind == TERM_NEGATE) {
        *scale = -*scale;
        return without_multiples(term->arguments[0], scale);
    }
    if (term->kind == TERM_DIVIDE && term_is_constant(term->arguments[1], &number)) {
        *scale /= number;
        return without_multiples(term->arguments[0], scale);
    }
    if (term->kind != TERM_MULTIPLY && term->kind != TERM_DIVIDE)
        return term_copy(term);
    Term *left = without_multiples(term->arguments[0], scale);
    if (term->kind == TERM_DIVIDE)
        return term_operation(TERM_DIVIDE, left ? left : term_number(1),
                              term_copy(term->arguments[1]));
    Term *right = without_multiples(term->arguments[1], scale);
    if (left && right)
        return term_operation(TERM_MULTIPLY, left, right);
    return left ? left : right;
}

// A name in the table comes before any other reading.
static bool add_multiple(Contrast *contrast, const Term *term, double scale)
{
    size_t row = row_of_term(contrast, term);
    if (row != NOT_FOUND) {
        contrast->weights[row] += scale;
        return true;
    }
    if (term->kind == TERM_ADD || term->kind == TERM_SUBTRACT)
        return add_multiple(contrast, term->arguments[0], scale) &&
               add_multiple(contrast, term->arguments[1], term->kind == TERM_ADD ? scale : -scale);
    Term *rest = without_multiples(term, &scale);
    if (!rest) {
        contrast->constant += scale;
        return true;
    }
    bool ok = term_equal(rest, term) ? fail_as_unknown(contrast, term)
                                     : add_multiple(contrast, rest, scale);
    term_free(rest);
    return ok;
}

// The bias and a column called {bias} are alike once parsed.
static bool check_bias_is_plain(const Contrast *contrast, const Term *term)
{
    if (!model_has_bias(contrast->model) || !term_uses(term, text_of(BIAS_NAME)) ||
        names_find(&contrast->names, text_of("{" BIAS_NAME "}")) == NOT_FOUND)
        return true;
    return fail(contrast->error, "the model has both a bias and a column of that name\n"
                                 "Rename the column with --let, and fit again.");
}

static bool read_weights(Contrast *contrast, Text text)
{
    memset(contrast->weights, 0, contrast->model->count * sizeof *contrast->weights);
    contrast->constant = 0;
    size_t row = row_named(contrast, text);
    if (row != NOT_FOUND) {
        contrast->weights[row] = 1;
        return true;
    }
    Term *term = term_parse(text, contrast->error);
    if (!term && text_has_any(text, "["))
        return fail_usage(contrast->error, "put a name that has a [ in braces: {spline(x,4)[2]}");
    if (!term && memmem(text.bytes, text.length, ")=(", 3))
        return fail_usage(contrast->error,
                          "to test that two are equal, give their difference: A-B");
    bool ok = term && check_bias_is_plain(contrast, term) && add_multiple(contrast, term, 1);
    term_free(term);
    return ok;
}

static bool check_weights(const Contrast *contrast)
{
    const Model *model = contrast->model;
    bool has_estimate = false;
    for (size_t row = 0; row < model->count; row++) {
        if (contrast->weights[row] == 0)
            continue;
        if (!isfinite(contrast->weights[row] + contrast->constant))
            return fail(contrast->error, "a multiple is undefined or too large");
        CoefficientStatus status = model->fit.status[model_number(model, row)];
        if (status == COEFFICIENT_ALIASED) {
            char *name = coefficient_name(model->design, &model->coefficients[row]);
            error_set(contrast->error, STATUS_FAILED, "%s is aliased, and so has no estimate",
                      SHOWN_STRING(name));
            free(name);
            return false;
        }
        if (status != COEFFICIENT_REFERENCE)
            has_estimate = true;
    }
    return has_estimate || fail(contrast->error, "it holds no estimated coefficient");
}

static double estimate_of(const Contrast *contrast)
{
    const Model *model = contrast->model;
    DoubleDouble sum = dd(contrast->constant);
    for (size_t row = 0; row < model->count; row++)
        dd_accumulate(&sum, dd_product(contrast->weights[row],
                                       model->fit.estimate[model_number(model, row)]));
    return sum.hi;
}

static void add_contrast(Inquiry *inquiry, const Contrast *contrast, Text text)
{
    Sheet *sheet = &inquiry->sheet;
    double standard_error = combination_error(contrast->model, contrast->weights);
    sheet_add_text(sheet, text);
    sheet_add_estimate(sheet, estimate_of(contrast), standard_error, model_degrees(contrast->model),
                       inquiry->level);
    sheet_end_row(sheet);
    if (isnan(standard_error))
        context_note(inquiry->context,
                     "%s has no test, since the model has no error for one of its coefficients",
                     SHOWN(text));
}

bool answer_contrasts(Inquiry *inquiry, Strings contrasts, Error *error)
{
    const Model *model = inquiry->models;
    if (!check_one_equation(model, "--test", error) ||
        !check_has_covariance(model, "--test", error))
        return false;
    Contrast contrast = {model, .weights = NEW(double, model->count), .error = error};
    name_coefficients(&contrast);
    sheet_add_header(&inquiry->sheet, "contrast," ESTIMATE_COLUMNS, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < contrasts.count; i++) {
        Text text = text_trim(text_of(contrasts.items[i]));
        ok = read_weights(&contrast, text) && check_weights(&contrast);
        if (ok)
            add_contrast(inquiry, &contrast, text);
        else
            error_prefix(error, "--test '%s': ", SHOWN(text));
    }
    names_free(&contrast.names);
    free(contrast.rows);
    free(contrast.weights);
    return ok;
}
