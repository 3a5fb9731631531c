// The prior's gradient is a sum over the rows of their leverages, so it takes a second pass. Its
// curvature would take far more, and is left to the family's rough guess and to the secants.
#include "solve/firth.h"

// In step with the weights, so that their scale changes nothing.
static double strength_of(const Newton *newton)
{
    return sums_unit_weight(newton->problem->sums);
}

static double value(const Prior *prior, Newton *newton)
{
    Cholesky *information = &((Firth *)prior->context)->information;
    const Selection *selection = &newton->hessian.selection;
    cholesky_factor(information, pass_matrix(&newton->pass), NULL, selection->index,
                    selection->count);
    if (information->rank < selection->count)
        return INFINITY;
    return -strength_of(newton) * information->log_determinant / 2;
}

static bool add_gradient(const Prior *prior, Newton *newton, Error *error)
{
    const Firth *firth = prior->context;
    CovarianceRoot inverse = {0};
    root_of_inverse(&inverse, newton->size, &firth->information, sqrt(strength_of(newton)));
    Query query = {.b = newton->trial,
                   .matrix = MATRIX_HESSIAN,
                   .exact = newton->hessian.exact,
                   .inverse = &inverse};
    bool ok = passes_run(&newton->passes, &query, &newton->pass, error);
    root_free(&inverse);
    return ok;
}

Prior firth_prior(Firth *firth)
{
    return (Prior){.value = value,
                   .add_gradient = add_gradient,
                   .context = firth,
                   .has_hidden_curvature = true};
}

void firth_free(Firth *firth)
{
    cholesky_free(&firth->information);
}
