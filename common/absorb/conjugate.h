// Solves for the absorbed categories after the first, by conjugate gradients (Hestenes and
// Stiefel, 1952). The matrix is what is left of theirs once the first is eliminated: it is never
// formed, and is singular, which does no harm where a solution exists.
#pragma once

#include "absorb/system.h"
#include "base/error.h"

// Vectors have an entry for each place from system->first on. Each lane is a problem of its own.
typedef struct {
    const LevelSystem *system;
    const double *scale;      // from conjugate_scales
    double tolerance;         // the share of its first size to which a residual must fall
    PanelEntry negligible;    // or else its square must fall to this
    PanelEntry *residual, *x; // the first is used up; the solution is added to the second
} ConjugateJob;

// The reciprocals of the matrix's diagonal, by which it is preconditioned. The caller frees them.
double *conjugate_scales(const LevelSystem *system);

bool conjugate_solve(const ConjugateJob *job, Error *error);
