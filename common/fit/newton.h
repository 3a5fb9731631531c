// Newton's method for the logistic loss, with or without a penalty.
#pragma once

#include "fit/pass.h"
#include "fit/penalty.h"

// Past this, a Hessian summed in doubles could leave fewer than 8 digits.
#define ILL_CONDITIONED 1e8

typedef struct {
    const Problem *problem;
    const Selection *selection;
    const Penalty *penalty; // or NULL
    size_t thinning;
    bool rough; // only a start for another fit, so stop early and report nothing
    bool firth;
    bool exact; // turns itself on when needed

    size_t size, iterations;
    double *b, *step, *trial;
    double *reach;   // of each column
    Pass pass;       // at the point last tried
    Cholesky factor; // of its Hessian, without a penalty
    bool *separating;
    bool pass_failed; // the rows could not be summed: no other start would help
} Newton;

// `start` has an entry for every coefficient.
void newton_init(Newton *newton, const Problem *problem, const Selection *selection,
                 const double *start);
void newton_free(Newton *newton);

// Converges, or finds the classes separated and sets `separating`, or fails.
bool newton_run(Newton *newton, Error *error);

// Maximises the likelihood times the root of the Hessian's determinant (Firth, 1993).
bool firth_run(Newton *newton, Error *error);

// For those two: sums and factors at b + length * direction, which becomes `trial`.
bool newton_try(Newton *newton, const double *direction, double length, Error *error);

// Moves b along the direction, and says what share of it was taken.
bool newton_search(Newton *newton, const double *direction, double *length, Error *error);
double newton_merit(const Newton *newton); // what is minimised, at the point last tried
bool fail_to_converge(const Newton *newton, Error *error);
