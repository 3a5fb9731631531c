#include "path/ridge_basis.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "kernel/dot.h"

// Returns the length that it had.
static double normalise(double *vector, size_t count)
{
    double length = sqrt(padded_dot(vector, vector, count));
    if (length > 0)
        for (size_t i = 0; i < count; i++)
            vector[i] /= length;
    return length;
}

static void start_basis(RidgeBasis *basis, const ActiveSet *set)
{
    basis->scale = NEW(double, set->count);
    basis->vectors = NEW(double *, set->count + 1);
    basis->diagonal = NEW(double, set->count);
    basis->beside = NEW(double, set->count);
    double *first = basis->vectors[0] = NEW(double, set->stride);
    for (size_t i = 0; i < set->count; i++) {
        basis->scale[i] = set->l2[i] > 0 ? 1 / sqrt(set->l2[i]) : 0;
        first[i] = basis->scale[i] * set->target[i];
    }
    basis->target_length = normalise(first, set->count);
}

static void extend_basis(RidgeBasis *basis, const ActiveSet *set)
{
    size_t last = basis->count++;
    double *next = basis->vectors[last + 1] = NEW(double, set->stride);
    double *scaled = NEW(double, set->stride);
    for (size_t i = 0; i < set->count; i++)
        scaled[i] = basis->scale[i] * basis->vectors[last][i];
    active_set_multiply(set, scaled, next);
    free(scaled);
    for (size_t i = 0; i < set->count; i++)
        next[i] *= basis->scale[i];

    // In theory only the last two have a share in it. Twice over them all undoes the rounding too.
    basis->diagonal[last] = padded_dot(next, basis->vectors[last], set->count);
    for (int round = 0; round < 2; round++)
        for (size_t k = 0; k <= last; k++)
            padded_add(-padded_dot(next, basis->vectors[k], set->count), basis->vectors[k], next,
                       set->count);
    basis->beside[last] = normalise(next, set->count);
}

// The solution in the basis, at `ridge` times the first penalties. `pivots` is for working in.
static void solve_in_basis(const RidgeBasis *basis, double ridge, double *pivots, double *out)
{
    pivots[0] = basis->diagonal[0] + ridge;
    out[0] = basis->target_length;
    for (size_t k = 1; k < basis->count; k++) {
        double multiple = basis->beside[k - 1] / pivots[k - 1];
        pivots[k] = basis->diagonal[k] + ridge - multiple * basis->beside[k - 1];
        out[k] = -multiple * out[k - 1];
    }
    out[basis->count - 1] /= pivots[basis->count - 1];
    for (size_t k = basis->count - 1; k > 0; k--)
        out[k - 1] = (out[k - 1] - basis->beside[k - 1] * out[k]) / pivots[k - 1];
}

static double share_of_first_penalties(const RidgeBasis *basis, const ActiveSet *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (basis->scale[i] > 0)
            return set->l2[i] * basis->scale[i] * basis->scale[i];
    return 1;
}

void ridge_basis_solve(RidgeBasis *basis, ActiveSet *set, double negligible)
{
    if (!basis->count) {
        start_basis(basis, set);
        extend_basis(basis, set);
    }
    double ridge = share_of_first_penalties(basis, set);
    double *shares = NEW(double, 2 * set->count), *pivots = shares + set->count;
    for (;;) {
        solve_in_basis(basis, ridge, pivots, shares);
        // No direction curves by less than the ridge, which bounds what the residual could gain.
        double residual = basis->beside[basis->count - 1] * shares[basis->count - 1];
        if (residual * residual <= negligible * ridge || basis->count == set->count)
            break;
        extend_basis(basis, set);
    }
    memset(set->x, 0, set->stride * sizeof *set->x);
    for (size_t k = 0; k < basis->count; k++)
        padded_add(shares[k], basis->vectors[k], set->x, set->count);
    free(shares);
    for (size_t i = 0; i < set->count; i++)
        set->x[i] *= basis->scale[i];
    for (size_t i = 0; i < set->count; i++) {
        const double *row = active_set_row(set, i);
        if (basis->scale[i] == 0 && row[i] > 0)
            set->x[i] = (set->target[i] - padded_dot(row, set->x, set->count)) / row[i];
    }
}

void ridge_basis_free(RidgeBasis *basis)
{
    if (basis->vectors)
        for (size_t k = 0; k <= basis->count; k++)
            free(basis->vectors[k]);
    free(basis->vectors);
    free(basis->scale);
    free(basis->diagonal);
    free(basis->beside);
    *basis = (RidgeBasis){0};
}
