// The linear algebra of a fit: which coefficients are solved for, and how a system in X'WX or in a
// Hessian is solved. There is a way for a dense matrix, one that eliminates absorbed levels, and
// one for more columns than rows.
#pragma once

#include "absorb/absorption.h"
#include "fit/pass.h"
#include "infer/errors.h"
#include "wide/dual.h"

// Past this, a Hessian summed in doubles could leave fewer than 8 digits.
#define ILL_CONDITIONED 1e8

// The quadratic that matches the log-likelihood at `b`.
typedef struct {
    Pass *pass; // its gradient and its Hessian; a step may write in them
    const double *b;
    const Penalty *penalty; // or NULL
    const bool *fixed;      // by column: the coefficients that must not move; or NULL
    double change;          // what the last step did to a row; the larger, the rougher this may be
} Quadratic;

typedef enum {
    STEP_FOUND,
    STEP_SINGULAR,
    STEP_NEEDS_EXACT_SUMS, // `exact` is now set
    STEP_FAILED,           // with an error
} StepOutcome;

typedef struct Hessian Hessian;
typedef struct {
    bool (*open)(Hessian *hessian, Fit *fit, Error *error);

    // Solves the normal equations, and gives the residual sum of squares. `penalty` may be NULL.
    bool (*least_squares)(Hessian *hessian, const Penalty *penalty, double *b, double *squares,
                          Error *error);

    // The step to the maximum of the quadratic, less its penalty.
    StepOutcome (*step)(Hessian *hessian, const Quadratic *quadratic, double *step, Error *error);

    void (*set_estimates)(const Hessian *hessian, const double *b, Fit *fit);

    // Of the kind in fit->errors, from the matrix that was factored last.
    bool (*find_errors)(const Hessian *hessian, Fit *fit, Error *error);

    // A whole step that changes no row's linear predictor by more than this leaves one to take.
    double last_change;

    // Whether steps come from an iteration, and are too rough to prove that they separate rows.
    bool is_iterative;

    // Whether it works from the rows, so that a pass need not sum a matrix.
    bool reads_rows;
} HessianMethods;

// It must not be moved.
struct Hessian {
    const HessianMethods *methods;
    const Problem *problem;
    Selection selection;
    bool exact; // the passes must sum in double-double

    // Of the matrix that was factored last: X'WX at first. `columns` gives the coefficient of each
    // of its rows, unless that is NULL and they are the same.
    const Cholesky *factor;
    const size_t *columns;

    Cholesky dense_factor;
    Absorption absorption;
    size_t *reduced, reduced_count; // the columns that are neither absorbed nor aliased
    RowSystem rows;
    Dual dual;
};

extern const HessianMethods dense_hessian, absorbed_hessian, wide_hessian;

// Starts the fit: its rank, each coefficient's status, and its test of aliases. Close the Hessian
// even if this fails.
bool hessian_open(Hessian *hessian, const Problem *problem, Fit *fit, Error *error);
void hessian_close(Hessian *hessian);

// For each column: the greatest variance that the factor gives its coefficients; 0 if it has none.
// The caller frees them.
double *hessian_variances(const Hessian *hessian);

// A penalised fit has no factor to tell the condition, but large offsets are the usual cause.
bool has_large_offset(const Sums *sums, size_t column);
