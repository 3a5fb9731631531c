#include "model/facts.h"

#include <float.h>

#include "base/escape.h"
#include "base/memory.h"
#include "number/number.h"

static const char *const kind_names[FIT_KINDS] = {
    [FIT_LEAST_SQUARES] = "least-squares",
    [FIT_MAXIMUM_LIKELIHOOD] = "maximum-likelihood",
    [FIT_FIRTH] = "firth",
    [FIT_SHRUNK_LEVELS] = "shrunk-levels",
    [FIT_RIDGE] = "ridge",
    [FIT_LASSO] = "lasso",
    [FIT_ELASTIC_NET] = "elastic-net",
    [FIT_MAJOR_AXIS] = "reduced-major-axis",
    [FIT_GRADIENT_DESCENT] = "gradient-descent",
};

static const char *const error_names[] = {
    [ERRORS_CLASSICAL] = "",      [ERRORS_HC1] = "hc1", [ERRORS_HC3] = "hc3",
    [ERRORS_CLUSTER] = "cluster", [ERRORS_HAC] = "hac", [ERRORS_EXPECTED] = "expected"};

// Where in the file a number stands.
typedef enum { AMONG_OPTIONS, AMONG_ROWS, AMONG_FIGURES } Section;

typedef struct {
    const char *key;
    size_t offset;
    Section section;
} NumberKey;

#define KEY(field) #field, offsetof(Facts, field)
static const NumberKey number_keys[] = {
    {KEY(l1), AMONG_OPTIONS},
    {KEY(l2), AMONG_OPTIONS},
    {KEY(rate), AMONG_OPTIONS},
    {KEY(rows), AMONG_ROWS},
    {KEY(rows_dropped), AMONG_ROWS},
    {KEY(rows_zero_weight), AMONG_ROWS},
    {KEY(df_residual), AMONG_FIGURES},
    {KEY(r2), AMONG_FIGURES},
    {KEY(r2_uncentred), AMONG_FIGURES},
    {KEY(pearson), AMONG_FIGURES},
    {KEY(adj_r2), AMONG_FIGURES},
    {KEY(sigma), AMONG_FIGURES},
    {KEY(held_out_rmse), AMONG_FIGURES},
    {KEY(held_out_df), AMONG_FIGURES},
    {KEY(f_statistic), AMONG_FIGURES},
    {KEY(f_p_value), AMONG_FIGURES}, // whose first member is its value
    {KEY(deviance), AMONG_FIGURES},
    {KEY(null_deviance), AMONG_FIGURES},
    {KEY(log_likelihood), AMONG_FIGURES},
    {KEY(aic), AMONG_FIGURES},
    {KEY(bic), AMONG_FIGURES},
};

static double number_at(const Facts *facts, const NumberKey *key)
{
    return *(const double *)((const char *)facts + key->offset);
}

static void set_number(Facts *facts, const NumberKey *key, double value)
{
    *(double *)((char *)facts + key->offset) = value;
}

void facts_init(Facts *facts)
{
    *facts = (Facts){0};
    for (size_t i = 0; i < COUNT_OF(number_keys); i++)
        set_number(facts, &number_keys[i], NAN);
}

void facts_free(Facts *facts)
{
    for (size_t i = 0; i < facts->missing_count; i++)
        free(facts->missing[i].header);
    free(facts->missing);
    free(facts->separated_by);
    free(facts->fitted_with_levels);
}

const char *fit_kind_name(FitKind kind)
{
    return kind_names[kind];
}

char *errors_name(const Facts *facts, const Fit *fit)
{
    if (fit->errors == ERRORS_HAC)
        return string_printf("%s:%zu", error_names[ERRORS_HAC], facts->lags);
    return text_copy(text_of(error_names[fit->errors]));
}

// Writing

void put_p_value(Buffer *out, PValue p)
{
    // Past this the logarithm has no digits left for the fraction, as in a fit that is exact.
    const double least_exponent = -999999999;
    double exponent = floor(p.log_value / M_LN10);
    if (!(p.value < DBL_MIN) || !(exponent >= least_exponent))
        buffer_put_number(out, p.value);
    else
        buffer_printf(out, "%.4ge%.0f", exp(p.log_value - exponent * M_LN10), exponent);
}

static void add_text(Document *keys, const char *key, const char *value)
{
    if (value && *value)
        document_add(keys, key, text_of(value));
}

static void add_numbers(Document *keys, const Facts *facts, Section section)
{
    for (const NumberKey *key = number_keys; key < number_keys + COUNT_OF(number_keys); key++) {
        if (key->section != section || isnan(number_at(facts, key)))
            continue;
        Buffer value = {0};
        if (key->offset == offsetof(Facts, f_p_value))
            put_p_value(&value, facts->f_p_value);
        else
            buffer_put_number(&value, number_at(facts, key));
        document_add(keys, key->key, buffer_text(&value));
        buffer_free(&value);
    }
}

void facts_list_rows(Document *keys, const Facts *facts)
{
    add_numbers(keys, facts, AMONG_ROWS);
    for (size_t i = 0; i < facts->missing_count; i++) {
        char *entry = string_printf("%zu %s", facts->missing[i].rows, facts->missing[i].header);
        add_text(keys, "missing", entry);
        free(entry);
    }
}

// A term's coefficients are all shrunk, or none of them.
static size_t first_coefficient(const Design *design, const DesignColumn *column)
{
    return is_factor(column) ? design_factor(design, column)->column[0] : column->slot;
}

static void add_method(Document *keys, const Facts *facts, const Fit *fit, const Design *design)
{
    add_text(keys, "method", kind_names[fit->kind]);
    add_numbers(keys, facts, AMONG_OPTIONS);
    for (size_t i = 0; i < design->count; i++)
        if (is_absorbed(design, &design->columns[i]))
            add_text(keys, "absorbed", design->columns[i].header);
    char *errors = errors_name(facts, fit);
    add_text(keys, "errors", errors);
    free(errors);
    if (fit->clusters)
        document_add_number(keys, "clusters", (double)fit->clusters);
    if (fit->kind == FIT_FIRTH)
        add_text(keys, "intervals", fit->profile ? "profile" : "wald");
    add_text(keys, "class_weights", facts->balanced ? "balanced" : NULL);
    add_text(keys, "separated_by", facts->separated_by);
    for (size_t i = 0; fit->shrunk && i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (is_factor(column) && fit->shrunk[first_coefficient(design, column)])
            add_text(keys, "shrunk", column->header);
    }
    add_text(keys, "fitted_with_levels", facts->fitted_with_levels);
}

void facts_list(Document *keys, const Facts *facts, const Fit *fit, const Design *design,
                Text positive)
{
    add_text(keys, "family", design->layout.family->name);
    add_text(keys, "target", design_target(design)->header);
    Buffer label = {0};
    escape_text(&label, positive);
    add_text(keys, "positive", buffer_string(&label));
    buffer_free(&label);
    add_method(keys, facts, fit, design);
    facts_list_rows(keys, facts);
    add_numbers(keys, facts, AMONG_FIGURES);
    if (fit->iterative)
        document_add_number(keys, "iterations", (double)fit->iterations);
    if (fit->iterative || !fit->converged)
        add_text(keys, "converged", fit->converged ? "yes" : "no");
}

// Reading

FitKind facts_read_kind(const Document *document)
{
    for (FitKind kind = 0; kind < FIT_KINDS; kind++)
        if (text_is(document_text(document, "method"), kind_names[kind]))
            return kind;
    return FIT_MAXIMUM_LIKELIHOOD;
}

static void read_errors(Facts *facts, Fit *fit, Text value)
{
    Text name = text_cut(&value, ':');
    for (ErrorKind kind = 0; kind < COUNT_OF(error_names); kind++)
        if (text_is(name, error_names[kind]))
            fit->errors = kind;
    take_index(&value, SIZE_MAX, &facts->lags);
}

static void read_shrunk(Fit *fit, const Design *design, Text header)
{
    if (!fit->shrunk)
        fit->shrunk = NEW(bool, fit->width);
    for (size_t i = 0; i < design->count; i++) {
        const DesignColumn *column = &design->columns[i];
        if (!is_factor(column) || !text_is(header, column->header))
            continue;
        const Factor *factors = design_factor(design, column);
        for (const Factor *factor = factors; factor < factors + column->width; factor++)
            for (size_t level = 0; level < factor->levels; level++)
                fit->shrunk[factor->column[level]] = true;
    }
}

static void replace_string(char **string, Text value)
{
    free(*string);
    *string = text_copy(value);
}

static void read_entry(Facts *facts, Fit *fit, const Design *design, Text key, Text value)
{
    size_t count;
    if (text_is(key, "errors"))
        read_errors(facts, fit, value);
    else if (text_is(key, "clusters"))
        take_index(&value, UINT32_MAX, &fit->clusters);
    else if (text_is(key, "class_weights"))
        facts->balanced = true;
    else if (text_is(key, "separated_by"))
        replace_string(&facts->separated_by, value);
    else if (text_is(key, "fitted_with_levels"))
        replace_string(&facts->fitted_with_levels, value);
    else if (text_is(key, "shrunk"))
        read_shrunk(fit, design, value);
    else if (text_is(key, "intervals") && text_is(value, "profile") && !fit->profile)
        fit->profile = NEW(ProfileInterval, (fit->equations * fit->width));
    else if (text_is(key, "missing") && take_index(&value, SIZE_MAX, &count))
        APPEND(facts->missing, facts->missing_count, (MissingCount){text_copy(value), count});
    else if (text_is(key, "iterations"))
        fit->iterative = take_index(&value, SIZE_MAX, &fit->iterations);
    else if (text_is(key, "converged"))
        fit->converged = !text_is(value, "no");
    for (size_t i = 0; i < COUNT_OF(number_keys); i++) {
        double number;
        if (text_is(key, number_keys[i].key) && number_read(value, '.', &number))
            set_number(facts, &number_keys[i], number);
    }
}

void facts_read(Facts *facts, Fit *fit, const Design *design, const Document *document)
{
    facts_init(facts);
    for (size_t i = 0; i < document->count && document->entries[i].key.length; i++)
        read_entry(facts, fit, design, document->entries[i].key, document->entries[i].value);
    fit->sigma = facts->sigma;
    fit->df_residual = facts->df_residual;
}
