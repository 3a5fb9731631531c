#include "model/combination.h"

#include "base/memory.h"

// It is the length of the weighted sum of the root's vectors.
double combination_error(const Model *model, const double *weights)
{
    const CovarianceRoot *root = fit_test_root(&model->fit);
    if (!root->alone)
        return NAN;
    double *vector = NEW(double, root->width), length = 0;
    for (size_t row = 0; row < model_rows(model); row++) {
        size_t number = model_number(model, row);
        if (weights[row] == 0 || model->fit.status[number] != COEFFICIENT_ESTIMATED)
            continue;
        if (isnan(model->fit.std_error[number])) {
            length = NAN;
            break;
        }
        size_t own = fit_test_place(&model->fit, number);
        length = hypot(length, weights[row] * root->alone[own]);
        for (size_t place = 0; place < root->width; place++)
            vector[place] += weights[row] * root->shared[own * root->width + place];
    }
    for (size_t place = 0; place < root->width; place++)
        length = hypot(length, vector[place]);
    free(vector);
    return length;
}

double largest_value(const Model *model, const Coefficient *coefficient)
{
    size_t column = coefficient->column;
    if (coefficient->source && is_factor(coefficient->source))
        column = design_factor(model->design, coefficient->source)[coefficient->part].partner;
    return fmax(fabs(model->ranges[column].least), fabs(model->ranges[column].most));
}

// The weights must pass the alias test as a row would, once they are scaled to a row's size.
bool combination_is_determined(const Model *model, const double *weights)
{
    const double rounding = 1e-9; // of weights that are sums over many rows
    const AliasTest *test = &model->fit.aliases;
    for (size_t first = 0; test->direction && first < model_rows(model); first += model->count) {
        double breach = 0, size = 0, scale = 0;
        for (size_t row = 0; row < model->count; row++) {
            const Coefficient *coefficient = &model->coefficients[row];
            double weight = weights[first + row], largest = largest_value(model, coefficient);
            breach += weight * test->direction[coefficient->column];
            size += fabs(weight * test->direction[coefficient->column]);
            if (largest > 0)
                scale = fmax(scale, fabs(weight) / largest);
        }
        if (fabs(breach) > scale * test->tolerance + rounding * size)
            return false;
    }
    return true;
}
