#include "infer/held_errors.h"

#include "base/memory.h"

typedef struct {
    size_t *numbers, count; // the held coefficients
    const Triangle *hessian;
    const Cholesky *factor;
} Following;

static void factor_covariance(const Following *following, const CovarianceRoot *root,
                              Cholesky *factor)
{
    size_t *places = NEW(size_t, following->count);
    for (size_t i = 0; i < following->count; i++)
        places[i] = i;
    Triangle covariance = {0};
    root_covariance(root, following->numbers, following->count, &covariance);
    cholesky_factor(factor, &covariance, NULL, places, following->count);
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
static void follow(const Following *following, DoubleDouble *shift)
{
    const Cholesky *factor = following->factor;
    for (size_t i = 0; i < factor->count; i++) {
        DoubleDouble pull = dd(0);
        for (size_t k = 0; k < following->count; k++) {
            size_t place = following->numbers[k];
            const DoubleDouble *product = triangle_at(following->hessian, factor->index[i], place);
            if (product->hi != 0)
                dd_accumulate(&pull, dd_multiply(*product, shift[place]));
        }
        shift[factor->index[i]] = dd_negated(pull);
    }
    cholesky_solve(factor, shift, shift);
}

static void add_to_root(const Following *following, const CovarianceRoot *held_root, double scale,
                        CovarianceRoot *root)
{
    size_t size = following->hessian->size, count = following->count;
    Cholesky covariance = {0};
    factor_covariance(following, held_root, &covariance);
    size_t first = widen(root, size, count);
    DoubleDouble *shift = NEW(DoubleDouble, size);
    for (size_t j = 0; j < count; j++) {
        for (size_t k = 0; k < count; k++)
            shift[following->numbers[k]] = skyline_at(covariance.lower, k, j);
        follow(following, shift);
        for (size_t i = 0; i < size; i++)
            root->shared[i * root->width + first + j] = scale * shift[i].hi;
    }
    free(shift);
    cholesky_free(&covariance);
}

static bool is_held(const HeldTerms *held, const Fit *fit, size_t number)
{
    return held->is_held[number % fit->width] && fit->status[number] == COEFFICIENT_ESTIMATED;
}

static void copy_errors(const HeldTerms *held, Fit *fit)
{
    for (size_t number = 0; number < fit->equations * fit->width; number++)
        if (is_held(held, fit, number))
            fit->std_error[number] = held->fit->std_error[number];
    fit->errors = held->fit->errors;
    fit->clusters = held->fit->clusters;
}

void held_terms_add_errors(const HeldTerms *held, const Problem *problem, const Triangle *hessian,
                           const Cholesky *factor, Fit *fit)
{
    if (!held->fit->estimate)
        return;
    root_free(&fit->reduced_root);
    free(fit->reduced_place);
    fit->reduced_place = NULL;
    if (!held->fit->root.alone || !fit->root.alone) { // as clusters two ways may leave them
        root_free(&fit->root);
        for (size_t number = 0; number < hessian->size; number++)
            fit->std_error[number] = NAN;
        held_terms_take_errors(held, fit);
        return;
    }
    Following following = {.hessian = hessian, .factor = factor};
    for (size_t number = 0; number < hessian->size; number++)
        if (is_held(held, fit, number))
            APPEND(following.numbers, following.count, number);
    add_to_root(&following, &held->fit->root, 1, &fit->root);
    if (fit->bread.alone && held->fit->bread.alone)
        add_to_root(&following, &held->fit->bread,
                    sqrt(sums_unit_weight(problem->sums) / held->unit_weight), &fit->bread);
    else
        root_free(&fit->bread);
    for (size_t number = 0; number < hessian->size; number++)
        if (!isnan(fit->std_error[number]))
            fit->std_error[number] = root_standard_error(&fit->root, number);
    copy_errors(held, fit);
    free(following.numbers);
}

void held_terms_take_errors(const HeldTerms *held, Fit *fit)
{
    Fit *earlier = held->fit;
    if (!earlier->estimate)
        return;
    copy_errors(held, fit);
    fit->reduced_root = earlier->reduced_root;
    fit->reduced_place = earlier->reduced_place;
    earlier->reduced_root = (CovarianceRoot){0};
    earlier->reduced_place = NULL;
    for (size_t j = 0; fit->reduced_place && j < fit->width; j++)
        if (!is_held(held, fit, j))
            fit->reduced_place[j] = 0;
}
