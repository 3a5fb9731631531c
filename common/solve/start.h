// Where Newton's method begins. A guess costs less than the passes that it saves, and never
// decides anything: convergence and separation are judged on all the rows.
#pragma once

#include "solve/newton.h"

// The biases that are right, or nearly, where nothing else matters. Unless `loss` is NULL, it gets
// the loss there, or NaN if that takes a pass. The caller frees the coefficients.
double *start_plainly(const Problem *problem, double *loss);

// A rough fit that always exists, under a weak ridge. It uses a share of the rows if they are many.
// The caller frees the coefficients.
double *start_roughly(Newton *newton);
bool start_is_worth_finding(const Newton *newton);

// Runs the job from the best guess for the size and shape of the problem. Where there is none, or
// that fails, it runs from the job's own start, or from the plain one if that is NULL.
bool newton_run_from_guess(Newton *newton, const NewtonJob *job, Error *error);
