// What a solver gives back. Coefficients are numbered as in problem.h.
#pragma once

#include "fit/problem.h"
#include "sums/aliases.h"
#include "sums/root.h"

typedef enum {
    COEFFICIENT_ABSENT,    // no part of this model: the target, or a level that its rows lack
    COEFFICIENT_ESTIMATED, // the only kind whose estimate may be other than 0
    COEFFICIENT_REFERENCE, // fixed at 0, for the others to be measured from
    COEFFICIENT_ALIASED,   // the columns before it explain its column
    COEFFICIENT_ZEROED,    // by the lasso
} CoefficientStatus;

typedef enum {
    FIT_LEAST_SQUARES,
    FIT_MAXIMUM_LIKELIHOOD,
    FIT_FIRTH,
    FIT_SHRUNK_LEVELS,
    FIT_RIDGE,
    FIT_LASSO,
    FIT_ELASTIC_NET,
    FIT_MAJOR_AXIS,
    FIT_GRADIENT_DESCENT,
    FIT_KINDS,
} FitKind;

// A 95% interval and a test, from the profile of the penalised likelihood.
typedef struct {
    double low, high;
    double chi_squared; // for the coefficient being 0
} ProfileInterval;

typedef struct {
    FitKind kind;
    size_t equations, width;

    // For each coefficient.
    CoefficientStatus *status;
    double *estimate;
    double *std_error;        // NaN where there is none
    ProfileInterval *profile; // or NULL, where intervals are Wald's

    CovarianceRoot root; // none where the method gives no inference
    ErrorKind errors;
    size_t clusters;       // 0 unless the errors are clustered
    double wald_statistic; // with robust errors: the F for all but the bias; else NaN

    // For leverages, where robust errors have taken the root: that of the inverse Hessian, once
    // each weight is multiplied by its class's factor. Those give sampling weights a mean of 1.
    CovarianceRoot bread;
    double weight_factors[2];

    // Where levels are absorbed, `root` is empty, and this has the vectors of the other slopes. It
    // serves their tests, but no row's variance.
    CovarianceRoot reduced_root;
    size_t *reduced_place; // of each coefficient's vector there; 0 if it has none

    AliasTest aliases; // none unless some row could lack a prediction for that reason
    bool *separating;  // where the likelihood has no maximum: the columns that are the cause

    // With shrunk levels, by column; else NULL.
    bool *shrunk;             // the levels of the factors that were
    bool *fitted_with_levels; // the numeric columns that the other rows do not determine
    bool has_held_terms;
    size_t rank, iterations;
    bool iterative, converged;
    bool overshoots; // a step of textbook descent raised the loss

    double df_residual, log_likelihood;
    double deviance, null_deviance; // for least squares, the residual and centred total squares
    double uncentred_squares, sigma;
} Fit;

// Every coefficient starts out absent.
void fit_init(Fit *fit, size_t equations, size_t width);
void fit_free(Fit *fit);

// Takes `b` for the estimated coefficients. Under a lasso, one that is 0 becomes zeroed.
void fit_set_estimates(Fit *fit, const Problem *problem, const double *b);

// From the root, for each coefficient that is estimated.
void fit_find_standard_errors(Fit *fit);

// The degrees of freedom of its tests and intervals: infinite for the normal distribution.
double fit_test_degrees(const Fit *fit, const Family *family);

FitKind penalised_kind(const Method *method);

static inline bool is_penalised_kind(FitKind kind)
{
    return kind == FIT_RIDGE || kind == FIT_LASSO || kind == FIT_ELASTIC_NET;
}

// The root that tests use, and a coefficient's place in it.
static inline const CovarianceRoot *fit_test_root(const Fit *fit)
{
    return fit->reduced_place ? &fit->reduced_root : &fit->root;
}

static inline size_t fit_test_place(const Fit *fit, size_t number)
{
    return fit->reduced_place ? fit->reduced_place[number] : number;
}
