// From coefficients to each row's residual and curvature: the first derivative of its
// log-likelihood in each equation's linear predictor, and minus the second.
#pragma once

#include "fit/problem.h"

// One thread's working arrays, each rows->stride long. Zeroed, it is ready.
struct Link {
    double *eta, *residual, *curvature; // an array for each equation
    double *spare;                      // equations + 3 more, for the family and then the caller

    // Between two equations, the curvature is the scale times a factor of each. It is only worked
    // out as it is used, since there may be thousands of pairs. One equation needs neither.
    double *cross_scale, *cross_factor;
    double *cross; // room for one pair's
    double loss;
    Buffer memory;
};

static inline size_t pair_number(size_t e, size_t f)
{
    return triangle_start(e) + f;
}

static inline size_t pair_count(size_t equations)
{
    return triangle_start(equations);
}

void link_rows(Link *link, const Problem *problem, const Rows *rows, const double *b, bool exact);

// The rows' curvatures for equations e >= f. They last until the next call.
const double *link_curvatures(Link *link, const Rows *rows, size_t e, size_t f);

// The first step of link_rows, for a caller that sets `eta` and has the family derive the rest.
void link_make_room(Link *link, const Problem *problem, const Rows *rows);

// The linear predictors alone, one equation after another. `offset` may be NULL.
void link_predictors(const Problem *problem, const Rows *rows, const double *b,
                     const double *offset, bool exact, double *out);

// Each row's place among the classes.
void link_classes(const Problem *problem, const Rows *rows, double *out);

// Class probabilities from linear predictors; a first class without an equation has 0.
// `out` gets an array for each class, and `log_totals` the log of each row's normaliser.
void softmax(const double *eta, size_t equations, size_t classes, size_t stride, double *out,
             double *log_totals);
