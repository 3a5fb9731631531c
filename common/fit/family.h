// A family is a kind of regression: its link, its loss, its dispersion and what its target is.
// A tool chooses one, once; other code asks the family, and never which one it is.
//
// To add one, write a file like linear.c or logistic.c, declare it here and list it in family.c.
// A family whose loss is convex needs no solver of its own: see likelihood.h. THE CODE in
// rg-intro(7) says what the programs then need.
#pragma once

#include "base/double_double.h"
#include "base/error.h"

typedef struct Problem Problem;
typedef struct Fit Fit;
typedef struct Link Link;
typedef struct Rows Rows;
typedef struct RowLayout RowLayout;

// The parts of a log-likelihood that no coefficient changes, summed over rows.
typedef struct {
    DoubleDouble log_factor;     // what the family's loss leaves out of it
    DoubleDouble saturated_loss; // the loss of a model that fits every row exactly
} LikelihoodConstants;

typedef struct {
    const char *name;  // in model files
    const char *title; // in reports

    // The target is labels, and a row holds its class's code. Else it is a number.
    bool has_classes;

    // The target, less any offset, is the last column of X'WX, and so the sums are all that a
    // fit needs. Its figures are sums of squares; else they are deviances.
    bool is_least_squares;

    // The noise's variance is estimated. So tests use t, a weight is a row's precision, and an
    // interval is for a new observation. Else tests are normal, and weights are sampling weights.
    bool has_dispersion;

    // The inverse of the link: the expected value at a linear predictor.
    double (*mean)(double eta);

    // From link->eta, sets the summed loss, and each row's residual and curvature.
    void (*derive)(Link *link, const Problem *problem, const Rows *rows);

    // Adds the rows' share of the constants. May be NULL.
    void (*add_constants)(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows);

    // For likelihood_fit. An equation's best bias, and the loss, in a model with nothing else;
    // either may be NULL, and is then found by iteration.
    double (*null_bias)(const Problem *problem, size_t equation);
    double (*null_loss)(const Problem *problem);

    // For gradient descent: no row's curvature passes this times its weight.
    double (*greatest_curvature)(const Problem *problem);

    // On failure `fit->separating` may say why. Free the fit either way.
    bool (*fit)(const Problem *problem, Fit *fit, Error *error);
} Family;

extern const Family linear_family, logistic_family;

const Family *family_named(Text name); // or NULL
