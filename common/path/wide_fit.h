// One model of a wide table, followed from each penalty to the next. It does what path_fit.h does,
// but has its rows in memory, and so needs no passes of the caller's.
#pragma once

#include "fit/subproblem.h"
#include "solve/newton.h"

// It must not be moved.
typedef struct {
    const Problem *problem;
    double *held_out_weights;

    // For ridge: the same problem on as many columns as there are rows.
    Subproblem reduced;
    Rows rows; // of the problem that is solved

    Newton newton;
    Penalty unit, penalty; // for l1 and l2 of 1; and for the present ones
    double *b, *before;    // at this penalty, and at the last
    size_t fits;
} WideFit;

// The problem's rows are one chunk, in which the held-out ones have no weight. Takes over their own
// weights, which are 0 for the rest.
void wide_fit_init(WideFit *fit, const Problem *problem, double *held_out_weights);
void wide_fit_free(WideFit *fit);

// False if the fit does not converge.
bool wide_fit_solve(WideFit *fit, double l1, double l2);

// As in path_fit.h.
size_t wide_fit_nonzero(const WideFit *fit);
double wide_fit_entering_l1(WideFit *fit);
double wide_fit_held_out_loss(WideFit *fit, double *weight);
