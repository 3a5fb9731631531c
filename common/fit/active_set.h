// The elastic net on a quadratic, in doubles: finds the x that minimises
//
//     x'Ax / 2 - target'x + sum of l1[i] |x[i]| + l2[i] x[i]^2 / 2.
//
// It starts from the last solution and its factor, so a run of like problems is cheap.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Every vector, and each row of a matrix, is `stride` long and 0 past `count`.
typedef struct {
    size_t count, stride;

    // The caller's to set. After a change to A or l2, call active_set_forget.
    double *a; // whole, and symmetric
    double *target, *l1, *l2;

    double *x;
    double *pull; // target - Ax, once solved

    // The coefficients that are free to move, and A + l2 = L L' for those.
    size_t *active, active_count;
    double *sign;  // for each coefficient: 1 or -1 if it is active, and else 0
    double *lower; // L without its diagonal, a row for each place in `active`
    double *pivots, *step, *spare;
} ActiveSet;

void active_set_init(ActiveSet *set, size_t count); // all is 0 at first
void active_set_free(ActiveSet *set);
void active_set_forget(ActiveSet *set);

// False if rounding kept it from settling.
bool active_set_solve(ActiveSet *set);

// The same by coordinate descent, until a sweep's size is negligible. It needs no factor, and is
// quick where columns are nearly orthogonal, as levels are. If it is not, x is left as it was.
bool active_set_descend(ActiveSet *set, double negligible);

typedef struct {
    double size; // the sum of each move's square times its curvature
    bool zeros_changed;
} Sweep;

// Where a coefficient is best, if no other moves. The curvature is its entry on A's diagonal.
double active_set_best_alone(const ActiveSet *set, size_t i, double pull, double curvature);

// Moves each coefficient to its best in turn. The pull must be up to date, and is kept so.
Sweep active_set_sweep(ActiveSet *set);
void active_set_find_pull(ActiveSet *set);

// out = A x.
void active_set_multiply(const ActiveSet *set, const double *x, double *out);

static inline double *active_set_row(const ActiveSet *set, size_t i)
{
    return set->a + i * set->stride;
}
