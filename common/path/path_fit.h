// One model, followed from each penalty to the next, only as closely as its held-out loss needs.
//
// It is a quadratic in doubles, whose columns are centred so that doubles are enough. For least
// squares that is the loss itself. For other families it is the loss as seen from the base, the
// last point at which the rows were summed, and the caller sums them again as often as asked.
// Different fits share nothing, so each may have a thread.
#pragma once

#include "fit/penalty.h"
#include "path/level_descent.h"
#include "path/ridge_basis.h"

// What a pass finds of some rows.
typedef struct {
    double loss, weight;
    DoubleDouble *gradient;  // of the log-likelihood, for each coefficient
    DoubleDouble *curvature; // the rows' total, for each pair of equations
} PathSums;

void path_sums_init(PathSums *sums, const Problem *problem);
void path_sums_move(PathSums *total, PathSums *part, const Problem *problem); // empties the part
void path_sums_free(PathSums *sums);

typedef enum {
    PATH_SETTLED,    // `b` is the fit
    PATH_NEEDS_SUMS, // at `b`
    PATH_FAILED,
} PathState;

typedef struct {
    const Problem *problem;
    PathState state;
    double *b;
    bool exact;                // its passes need double-double
    PathSums fitted, held_out; // at `b`, for the caller to fill when they are needed

    // Vectors from here on are in centred terms, and in the selection's order.
    Selection selection;
    double *centre; // of each column
    Penalty unit;   // for l1 and l2 of 1
    ActiveSet quadratic;
    bool descends; // coordinate descent is worth trying

    // Quicker ways for least squares. While there is the first, the quadratic's matrix is not set.
    LevelDescent level_descent;
    RidgeBasis ridge_basis;

    bool has_base;
    double *base, *gradient, *held_out_gradient;
    double loss, curvature, held_out_loss, held_out_weight;
    double step_size;            // from the base to `b`: twice what the quadratic gains by it
    size_t passes, stale_passes; // at this penalty; and of those, since the last true Hessian
} PathFit;

void path_fit_init(PathFit *fit, const Problem *problem);
void path_fit_free(PathFit *fit);

// Sets out for the fit at these penalties, which apply to the mean loss.
void path_fit_aim(PathFit *fit, double l1, double l2);

// Once the sums are filled, call both. The first makes its own pass over the rows if progress is
// slow, so it is for one thread at a time. The second takes the next step.
bool path_fit_take_sums(PathFit *fit, Error *error);
void path_fit_advance(PathFit *fit);

// Of a settled fit.
size_t path_fit_nonzero(const PathFit *fit);     // the biases aside
double path_fit_entering_l1(const PathFit *fit); // below this, some zero would not stay one

// The summed loss of the held-out rows: for least squares from their sums, and else from the
// passes.
double path_fit_squared_error(const PathFit *fit, const Sums *held_out);
double path_fit_held_out_loss(const PathFit *fit);
