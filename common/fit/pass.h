// One pass of a logistic model over its rows: a sum, so shards can make it too.
#pragma once

#include "fit/link.h"

struct Query {
    const double *b;
    const double *step; // that led here, to have its effect measured; or NULL
    bool certify;       // test whether `step` is a direction in which no row loses
    bool hessian, exact;
    const CovarianceRoot *firth; // with the inverse Hessian at `b`, the sums are Firth's; or NULL
    size_t thinning;             // 1 for all the rows
};

// Zeroed, it is empty.
struct Pass {
    Wide loss;
    Wide *gradient;  // of the log-likelihood, so it points uphill
    Triangle *pairs; // the Hessian of the loss, for each pair of equations
    size_t equations, width;
    StepEffect effect;
    size_t contests; // rows times rival classes, of which effect.right are won
    size_t losers;   // under `certify`, contests that the step loses ground in
    Triangle whole;
};

void pass_clear(Pass *pass, size_t equations, size_t width, size_t hessian_width);
void pass_add(Pass *total, const Pass *part);

// With an equation for every class, adding the same to each changes nothing, and only the penalty
// resists it. This makes that exactly true of the sums, whose rounding could outweigh the penalty.
void pass_balance(Pass *pass);

const Triangle *pass_hessian(Pass *pass);
void pass_free(Pass *pass);

// The evaluator for rows that are at hand.
typedef struct {
    const Problem *problem;
    Visitor visitor;
    const Query *query;
    Pass *total;
} LocalPasses;

Evaluator local_passes(LocalPasses *passes, const Problem *problem);
void local_passes_free(LocalPasses *passes);
