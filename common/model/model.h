// A fitted model, and its file. rg-model(5) gives the format.
#pragma once

#include "fit/inference.h"
#include "fit/problem.h"
#include "model/layout.h"

typedef struct {
    const Layout *layout;
    Coefficient *coefficients; // the table's rows, in each equation
    size_t count;
    size_t *classes; // their codes, in order
    size_t class_count;
    Fit fit;
    double *std_error; // for every coefficient number; NaN where there is none
    Extent *ranges;
    Document facts; // the keys above the table

    Layout own_layout; // of a model that was read
} Model;

void model_put(Buffer *out, const Model *model);

// The covariance is only read if it is wanted. Free the model even if these fail.
bool model_load(Model *model, const char *path, bool with_covariance, Error *error);
bool model_read(Model *model, const Document *document, bool with_covariance, Error *error);
void model_free(Model *model);

static inline bool model_has_bias(const Model *model)
{
    return model->count && !model->coefficients[model->count - 1].part;
}

// The coefficient number of a row of the table, whose rows run through each equation in turn.
static inline size_t model_number(const Model *model, size_t row)
{
    return row / model->count * model->layout->shape.columns +
           model->coefficients[row % model->count].column;
}

// The class that an equation gives the log-odds of.
static inline Text model_class_of(const Model *model, size_t equation)
{
    return names_text(&model->layout->classes,
                      model->classes[model->class_count - model->fit.equations + equation]);
}

// Infinite for a logistic model.
static inline double model_degrees(const Model *model)
{
    return model->layout->shape.linear ? model->fit.df_residual : INFINITY;
}
