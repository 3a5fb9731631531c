// Newton's method for a family's loss, with or without a penalty.
#pragma once

#include "fit/pass.h"
#include "fit/penalty.h"

// Past this, a Hessian summed in doubles could leave fewer than 8 digits.
#define ILL_CONDITIONED 1e8

// A penalised fit has no factor to tell the condition, but large offsets are the usual cause.
bool has_large_offset(const Sums *sums, size_t column);

// What a run is for.
typedef enum {
    NEWTON_FIT,        // the model itself
    NEWTON_NULL_MODEL, // one to compare it with: as exact, but not reported or limited
    NEWTON_ROUGH,      // a start for another fit: stops early, and reports nothing
} NewtonPurpose;

typedef struct {
    // Set by newton_init; the last three may then be changed.
    Passes *passes;
    const Problem *problem;
    const Selection *selection;
    const Penalty *penalty; // or NULL
    NewtonPurpose purpose;
    size_t thinning;

    double firth_strength; // what half the Hessian's log-determinant is multiplied by; or 0
    bool exact;            // turns itself on when needed

    size_t size, iterations;
    double *b;
    double *step, *trial; // the step last tried, and b with it
    double *reach;        // of each column
    Pass pass;            // at `trial`
    Cholesky factor;      // of its Hessian, without a penalty

    bool *separating;      // once the classes prove separated: by which columns
    size_t drifting_steps; // see separation.c
} Newton;

// `start` has an entry for every coefficient. Replaces what `newton` held; zeroed, it holds
// nothing.
void newton_init(Newton *newton, Passes *passes, const Selection *selection, const double *start);
void newton_free(Newton *newton);

// Converges, or finds the classes separated and sets `separating`, or fails.
bool newton_run(Newton *newton, Error *error);

// The rest is for the solvers that build on this one.

// Sums and factors at b + length * direction, which becomes `trial`. No direction tries b itself.
bool newton_try(Newton *newton, const double *direction, double length, Error *error);

// Moves b along the direction, and says what share of it was taken.
bool newton_search(Newton *newton, const double *direction, double *length, Error *error);

// What share of a step to try next, where the last threw a row far onto the wrong side.
double newton_curb(double overshoot);

double newton_merit(const Newton *newton); // what is minimised, at `trial`

// Its own rounding, which must not turn down a good step.
double newton_merit_rounding(const Newton *newton);

// No row's linear predictor can move further than this.
double newton_change_bound(const Newton *newton, const double *direction);

bool fail_to_converge(const Newton *newton, Error *error);
