// A fit, from start to end.
//
// The problem comes with X'WX, summed as the rows were read. hessian_open factors that to find the
// rank: columns that earlier ones explain are aliased, and take no further part. The Hessian is
// dense, or eliminates the absorbed categories, or for a wide table is the rows themselves; the
// Newton loop need not know which.
//
// Least squares (least_squares.c) solves the normal equations from those sums, and reads no row.
//
// Any other family (likelihood.c) maximises its likelihood by one damped Newton loop (newton.c).
// Each step is a pass over the rows, in which the family gives every row's residual and curvature.
// A prior (prior.h) is an argument of the loop: none, the elastic net, Firth's, or that on levels.
//
// Without a prior the likelihood may have no maximum. A count of each level's outcomes shows that
// beforehand if a level is pure, and the steps themselves show it otherwise (separation.c).
// Where levels are the cause, pure_levels.c holds the terms that the other rows determine
// (limit.c), fits the rest under a prior (level_prior.c), and joins their errors
// (infer/held_errors.c). Where numeric columns are the cause, the fit is Firth's (firth.c), with
// intervals from its profile (profile.c).
//
// Last, the Hessian at the estimates gives the standard errors, alone or as the bread of a
// sandwich (infer/errors.c).
#pragma once

#include "fit/fit.h"

// On failure error->reason is a Reason. Free the fit either way.
bool solve(const Problem *problem, Fit *fit, Error *error);

// Gives a penalised fit of least squares the bread that an unpenalised one would have, for the
// leverages of its intervals. Returns that fit's residual degrees of freedom.
double solve_for_leverages(const Problem *problem, Fit *fit);
