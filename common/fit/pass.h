// One pass of a model over its rows: a sum, so shards can make it too.
#pragma once

#include "fit/problem.h"
#include "sums/root.h"

// Which X'WX a pass sums, by what stands for W.
typedef enum {
    MATRIX_NONE,
    MATRIX_HESSIAN,   // the curvatures
    MATRIX_SCORES,    // the residuals' products: the meat of a sandwich
    MATRIX_VARIANCES, // what the model expects of those
    MATRIX_WEIGHTS,   // the weights alone, for which there need be no coefficients
} PassMatrix;

struct Query {
    const double *b;
    const double *step; // that led here, to have its effect measured; or NULL
    bool certify;       // test whether `step` is a direction in which no row loses
    PassMatrix matrix;
    bool exact; // sum in double-double

    // The inverse Hessian at `b`, which gives leverages; or NULL. It makes the gradient and the
    // Hessian Firth's, and the scores HC3's.
    const CovarianceRoot *inverse;

    size_t thinning; // every so manyth chunk is summed; 0 or 1 for all the rows

    const double *level_weight; // in place of the dataset's; or NULL

    // Sums no model, but what level_tally.h reads: the gradient has a row for each outcome, and
    // one for the counts.
    bool is_tally;
};

// Zeroed, it is empty.
struct Pass {
    DoubleDouble loss;
    double curvature; // without a matrix, and not on shards: the total of all rows and equations
    DoubleDouble
        *gradient; // of the log-likelihood, so it points uphill; only with the Hessian or no matrix
    Triangle *pairs;  // the matrix, for each pair of equations
    LevelSums levels; // where the layout absorbs: the levels' part, which `pairs` then lacks
    size_t equations, width;

    StepEvidence step;

    size_t decisive_rows; // with HC3's scores: those of leverage 1
    Triangle whole;       // see pass_matrix
};

void pass_clear(Pass *pass, size_t equations, size_t width, size_t matrix_width);
void pass_add(Pass *total, const Pass *part);
void pass_free(Pass *pass);

// With an equation for every class, adding the same to each changes nothing, and only the penalty
// resists it. This makes that exactly true of the sums, whose rounding could outweigh the penalty.
void pass_balance(Pass *pass);

// The pairs, laid out as one matrix of all the coefficients. It lives until the next pass.
Triangle *pass_matrix(Pass *pass);

// out = A x, for the matrix A.
void pass_multiply(Pass *pass, const DoubleDouble *x, DoubleDouble *out);

// The means to make passes over a problem's rows, wherever they are. It must not be moved.
typedef struct {
    const Problem *problem;
    Visitor visitor;
    const Query *query;
    Pass *total;
    bool failed; // some rows could not be summed, so no other query would fare better
} Passes;

void passes_init(Passes *passes, const Problem *problem);
bool passes_run(Passes *passes, const Query *query, Pass *pass, Error *error);
void passes_free(Passes *passes);

// For a pass that is not one of many.
bool pass_once(const Problem *problem, const Query *query, Pass *pass, Error *error);
