// What the solvers are given, and what they give back: numbers only.
//
// A model has one equation, or one for each class but the first (for all, if penalised).
// The coefficient of column j in equation e is number e * shape->columns + j.
#pragma once

#include "fit/dataset.h"
#include "fit/root.h"

typedef enum { ERRORS_CLASSICAL, ERRORS_HC1, ERRORS_HC3, ERRORS_CLUSTER, ERRORS_HAC } ErrorKind;

typedef struct {
    double l1, l2;
    bool descent;
    double rate;       // 0 lets descent pick its own
    size_t iterations; // 0 for the default
    ErrorKind errors;
    size_t lags;
    bool rma, firth, refuse_separation, balanced;
} Method;

static inline bool is_penalised(const Method *method)
{
    return method->l1 > 0 || method->l2 > 0;
}

typedef struct Query Query;
typedef struct Pass Pass;

// Sums the logistic model over all the rows, wherever they are.
typedef struct {
    bool (*run)(void *context, const Query *query, Pass *pass, Error *error);
    void *context;
} Evaluator;

typedef struct {
    const Shape *shape;
    const Sums *sums;
    Dataset data;
    Method method;
    const size_t *columns; // those that may get a coefficient; of two aliases the earlier stays
    size_t count;
    bool has_bias; // then it is the first of them
    size_t groups;

    const size_t *classes; // their codes: the reference first; of two, the positive second
    size_t class_count;
    const double *start; // a guess at the coefficients, or NULL
    double bias_shift;   // what an offset adds to the best bias of a model with nothing else
    Evaluator evaluator; // zeroed, the rows are `data`

    void (*on_iteration)(void *context, size_t iteration, double mean_loss); // may be NULL
    void *observer;
} Problem;

static inline size_t equation_count(const Problem *problem)
{
    if (problem->class_count <= 2)
        return 1;
    return problem->class_count - !is_penalised(&problem->method);
}

static inline void report_iteration(const Problem *problem, size_t iteration, double mean_loss)
{
    if (problem->on_iteration)
        problem->on_iteration(problem->observer, iteration, mean_loss);
}

typedef struct {
    const char *method;
    size_t equations;
    double *estimate;    // NaN where a column is aliased, and 0 where it was not offered
    CovarianceRoot root; // none where the method gives no inference
    bool *separating;    // if the classes are separated: by which columns
    size_t rank, iterations;
    bool iterative, converged;
    double df_residual, log_likelihood;
    double deviance, null_deviance; // if linear, the residual and the centred total sum of squares
    double uncentred_squares, sigma;
} Fit;

// On failure `fit->separating` may say why. Free the fit either way.
bool fit_linear(const Problem *problem, Fit *fit, Error *error);
bool fit_logistic(const Problem *problem, Fit *fit, Error *error);
void fit_free(Fit *fit);
