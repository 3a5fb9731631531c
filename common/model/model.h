// A fitted model, and its file. rg-model(5) gives the format.
#pragma once

#include "model/coefficients.h"
#include "model/facts.h"

typedef struct {
    const Design *design;
    Coefficient *coefficients; // the table's rows, in each equation
    size_t count;
    size_t *classes; // their codes, in order
    size_t class_count;
    Fit fit;
    Extent *ranges; // of the dense columns
    Facts facts;

    Design own_design; // of a model that was read
} Model;

#define MODEL_TABLE_HEADER "term,estimate,std_error,statistic,p_value,ci_low,ci_high"

void model_put(Buffer *out, const Model *model);

// The cells of one row of the table.
void model_put_cells(Buffer *out, const Model *model, size_t row, bool with_class);

// The keys above the table as they are written, for showing to people. The caller frees them.
Document model_keys(const Model *model);

// With other keys than its own.
void model_put_with_keys(Buffer *out, const Model *model, const Document *keys);

// The covariance is only read if it is wanted. Free the model even if these fail.
bool model_load(Model *model, const char *path, bool with_covariance, Error *error);
bool model_read(Model *model, const Document *document, bool with_covariance, Error *error);
void model_free(Model *model);

static inline const Family *model_family(const Model *model)
{
    return model->design->layout.family;
}

static inline bool model_has_bias(const Model *model)
{
    return model->count && !model->coefficients[model->count - 1].source;
}

// The table's rows run through the coefficients of each equation in turn.
static inline size_t model_rows(const Model *model)
{
    return model->fit.equations * model->count;
}

static inline const Coefficient *model_coefficient(const Model *model, size_t row)
{
    return &model->coefficients[row % model->count];
}

// A row's place in the fit's arrays.
static inline size_t model_number(const Model *model, size_t row)
{
    return row / model->count * model->fit.width + model_coefficient(model, row)->column;
}

// The class that an equation gives the log-odds of.
static inline Text model_class_of(const Model *model, size_t equation)
{
    size_t place = model->class_count - model->fit.equations + equation;
    return names_text(&model->design->classes, model->classes[place]);
}

static inline double model_degrees(const Model *model)
{
    return fit_test_degrees(&model->fit, model_family(model));
}

// Whether the noise's variance was estimated, so that tests are by t and F.
static inline bool model_has_sigma(const Model *model)
{
    return !isnan(model->facts.sigma);
}

static inline bool model_has_robust_errors(const Model *model)
{
    return model->fit.errors != ERRORS_CLASSICAL;
}

// What to do about a model that has errors and no covariance.
static inline const char *remedy_for_covariance(const Model *model, const char *usual)
{
    return model->fit.errors == ERRORS_CLUSTER && model->design->cluster_columns > 1
               ? "Its two columns of clusters give no valid one: cluster by just one of them."
               : usual;
}

// The header of the first category that was absorbed; or NULL.
static inline const char *model_absorbed(const Model *model)
{
    for (size_t i = 0; i < model->design->count; i++)
        if (is_absorbed(model->design, &model->design->columns[i]))
            return model->design->columns[i].header;
    return NULL;
}

// The spellings of what its errors are clustered by. Returns how many there are.
size_t model_cluster_terms(const Model *model, const char *terms[MOST_CLUSTERINGS]);

// For least squares, the residual sum of squares.
static inline double model_deviance(const Model *model)
{
    if (!isnan(model->facts.deviance))
        return model->facts.deviance;
    return model->fit.sigma * model->fit.sigma * model->fit.df_residual;
}

// The test and the 95% interval of a row of the table.
Inference model_inference(const Model *model, size_t row);
