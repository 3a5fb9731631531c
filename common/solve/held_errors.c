#include "solve/held_errors.h"

#include "base/memory.h"

static void factor_covariance(const Limit *limit, const CovarianceRoot *root, Cholesky *factor)
{
    size_t *places = NEW(size_t, limit->count);
    for (size_t i = 0; i < limit->count; i++)
        places[i] = fit_test_place(&limit->fit, limit->columns[i]);
    Triangle covariance = {0};
    root_covariance(root, places, limit->count, &covariance);
    for (size_t i = 0; i < limit->count; i++)
        places[i] = i;
    cholesky_factor(factor, &covariance, NULL, places, limit->count);
    triangle_free(&covariance);
    free(places);
}

// Makes room for more places after those in use, and returns the first of them.
static size_t widen(CovarianceRoot *root, size_t coefficients, size_t more)
{
    size_t used = 0;
    for (size_t i = 0; i < coefficients; i++)
        for (size_t place = used; place < root->width; place++)
            if (root->shared[i * root->width + place] != 0)
                used = place + 1;
    CovarianceRoot wider = {0};
    root_init(&wider, coefficients, used + more);
    memcpy(wider.alone, root->alone, coefficients * sizeof *root->alone);
    for (size_t i = 0; i < coefficients; i++)
        memcpy(wider.shared + i * wider.width, root->shared + i * root->width,
               used * sizeof *root->shared);
    root_free(root);
    *root = wider;
    return used;
}

// When the held terms move by `shift`, the others move so as to keep their gradient at 0.
static void follow(const HeldTerms *terms, DoubleDouble *shift)
{
    const Cholesky *factor = terms->factor;
    for (size_t i = 0; i < factor->count; i++) {
        DoubleDouble pull = dd(0);
        for (size_t k = 0; k < terms->limit->count; k++) {
            size_t place = terms->places[k];
            const DoubleDouble *product = triangle_at(terms->hessian, factor->index[i], place);
            if (product->hi != 0)
                dd_accumulate(&pull, dd_multiply(*product, shift[place]));
        }
        shift[factor->index[i]] = dd_negated(pull);
    }
    cholesky_solve(factor, shift, shift);
}

static void add_to_root(const HeldTerms *terms, const CovarianceRoot *held_root, double scale,
                        CovarianceRoot *root)
{
    size_t size = terms->hessian->size, count = terms->limit->count;
    Cholesky covariance = {0};
    factor_covariance(terms->limit, held_root, &covariance);
    size_t first = widen(root, size, count);
    DoubleDouble *shift = NEW(DoubleDouble, size);
    for (size_t j = 0; j < count; j++) {
        for (size_t k = 0; k < count; k++)
            shift[terms->places[k]] = skyline_at(covariance.lower, k, j);
        follow(terms, shift);
        for (size_t i = 0; i < size; i++)
            root->shared[i * root->width + first + j] = scale * shift[i].hi;
    }
    free(shift);
    cholesky_free(&covariance);
}

void held_terms_add_errors(const HeldTerms *terms, Fit *fit)
{
    const Limit *limit = terms->limit;
    const CovarianceRoot *held_root = fit_test_root(&limit->fit);
    if (held_root->alone)
        add_to_root(terms, held_root, 1, &fit->root);
    else
        root_free(&fit->root); // the limit's was too large to keep
    for (size_t j = 0; j < fit->width; j++)
        if (!isnan(fit->std_error[j]))
            fit->std_error[j] = fit->root.alone ? root_standard_error(&fit->root, j) : NAN;
    for (size_t k = 0; k < limit->count; k++)
        fit->std_error[terms->places[k]] = limit->fit.std_error[limit->columns[k]];
    fit->clusters = limit->fit.clusters;
}

void held_terms_add_bread(const HeldTerms *terms, double unit_weight, Fit *fit)
{
    const Limit *limit = terms->limit;
    add_to_root(terms, &limit->fit.bread, sqrt(unit_weight / limit->unit_weight), &fit->bread);
}
