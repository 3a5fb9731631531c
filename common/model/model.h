// A fitted model, and its file. rg-model(5) gives the format.
#pragma once

#include "fit/fit.h"
#include "fit/inference.h"
#include "model/coefficients.h"
#include "model/document.h"

typedef struct {
    const Design *design;
    Coefficient *coefficients; // the table's rows, in each equation
    size_t count;
    size_t *classes; // their codes, in order
    size_t class_count;
    Fit fit;
    Extent *ranges; // of the dense columns
    Document facts; // the keys above the table

    Design own_design; // of a model that was read
} Model;

extern const char *const fit_kind_names[FIT_KINDS];

#define MODEL_TABLE_HEADER "term,estimate,std_error,statistic,p_value,ci_low,ci_high"

void model_put(Buffer *out, const Model *model);

// The covariance is only read if it is wanted. Free the model even if these fail.
bool model_load(Model *model, const char *path, bool with_covariance, Error *error);
bool model_read(Model *model, const Document *document, bool with_covariance, Error *error);
void model_free(Model *model);

// As a number; but one too small for a double has its first digits and its true exponent.
void put_p_value(Buffer *out, PValue p);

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

static inline bool model_has_robust_errors(const Model *model)
{
    return document_find(&model->facts, "errors") != NULL;
}

// For least squares, the residual sum of squares.
static inline double model_deviance(const Model *model)
{
    if (!model_family(model)->is_least_squares)
        return document_number(&model->facts, "deviance");
    return model->fit.sigma * model->fit.sigma * model->fit.df_residual;
}

static inline Inference model_inference(const Model *model, size_t row)
{
    size_t number = model_number(model, row);
    return infer(model->fit.estimate[number], model->fit.std_error[number], model_degrees(model));
}
