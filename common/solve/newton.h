// The one damped Newton loop. The family, the Hessian and the prior are its arguments.
#pragma once

#include "solve/hessian.h"
#include "solve/prior.h"
#include "solve/secants.h"

typedef enum {
    GOAL_MAXIMUM, // or else to find that there is none
    GOAL_LIMIT,   // the same, but coefficients that grow without bound are followed until the rest
                  // settle
    GOAL_VALUE,   // the greatest value, which takes fewer steps than its place does
    GOAL_START,   // a start for another run
} Goal;

// Zeroed but for its start, it asks for the plain maximum.
typedef struct {
    const double *start; // for every coefficient
    Prior prior;
    Goal goal;
    const bool *fixed;          // by column: the coefficients that keep their start; or NULL
    const double *level_weight; // see Query
    size_t thinning;            // likewise
    bool is_reported;           // to the problem's observer, and within its limit of iterations
} NewtonJob;

// It must not be moved.
struct Newton {
    const Problem *problem;
    Passes passes;
    Hessian hessian;
    size_t size;   // of each vector
    double *reach; // of each column

    // Of the last run.
    NewtonJob job;
    size_t iterations;
    double *b;
    double *direction;     // from b, for the next step
    double *step, *trial;  // the step last tried, and b with it
    Pass pass;             // at `trial`
    StepEvidence evidence; // of that step
    double merit;          // what is minimised, at `trial`: the loss, less the prior's logarithm
    Secants secants;

    // Where the likelihood has no maximum: the columns whose coefficients grow without bound.
    bool *unbounded;
    size_t drifting_steps; // see separation.c
};

// Starts the fit, as hessian_open does. Close the Newton even if this fails.
bool newton_open(Newton *newton, const Problem *problem, Fit *fit, Error *error);
void newton_close(Newton *newton);

// Converges, or sets `unbounded`, or fails. The Hessian is left factored at the last pass.
bool newton_run(Newton *newton, const NewtonJob *job, Error *error);

// The pass and the direction at the job's start, and no step. False also if the Hessian is
// singular.
bool newton_look(Newton *newton, const NewtonJob *job, Error *error);

// Moves the coefficients of `b` that are not fixed, so that the rows' linear predictors come as
// near as they can to those that `wanted` gives.
bool newton_imitate(Newton *newton, const double *wanted, const bool *fixed, double *b,
                    Error *error);

// Twice what a whole step along the direction would gain.
double newton_decrement(const Newton *newton);

// Sets the fit's estimates from the last run, and then its errors, if it is to have any.
bool newton_finish(Newton *newton, Fit *fit, Error *error);
