// From coefficients to each row's residual and curvature: the first derivative of its
// log-likelihood in each equation's linear predictor, and minus the second.
#pragma once

#include "family/rows.h"

// The equations of one fit: one, or one for each class but the first (for all, if penalised).
// The coefficient of column j in equation e is number e * layout->columns + j.
typedef struct {
    const RowLayout *layout;
    const size_t *classes; // their codes: the reference first; of two, the positive second
    size_t class_count;
    size_t count;
} Equations;

// One thread's working arrays, each rows->stride long. Zeroed, it is ready.
struct Link {
    Equations equations;
    double *eta, *residual, *curvature; // an array for each equation
    double *spare;                      // three more, for the family

    // Between two equations, the curvature is the scale times a factor of each. It is only worked
    // out as it is used, since there may be thousands of pairs. One equation needs neither.
    double *cross_scale, *cross_factor;
    double *cross; // room for one pair's
    double loss;
    Buffer memory;
};

// Pairs of equations e >= f are numbered as the cells of a lower triangle.
static inline size_t pair_count(size_t equations)
{
    return equations * (equations + 1) / 2;
}

static inline size_t pair_number(size_t e, size_t f)
{
    return pair_count(e) + f;
}

void link_rows(Link *link, Equations equations, const Rows *rows, const double *b, bool exact);

// The rows' curvatures for equations e >= f. They last until the next call.
const double *link_curvatures(Link *link, const Rows *rows, size_t e, size_t f);

// The first step of link_rows, for a caller that sets `eta` and has the family derive the rest.
void link_make_room(Link *link, Equations equations, const Rows *rows);

// The linear predictors alone, one equation after another. `offset` may be NULL.
void link_predictors(Equations equations, const Rows *rows, const double *b, const double *offset,
                     bool exact, double *out);

// Class probabilities from linear predictors; a first class without an equation has 0.
// `out` gets an array for each class, and `log_totals` the log of each row's normaliser.
void softmax(const double *eta, size_t equations, size_t classes, size_t stride, double *out,
             double *log_totals);
