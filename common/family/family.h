// A family is a kind of regression: its link, its loss, and what its target may be. A program
// chooses one, and the rest of the code has the family do whatever depends on that choice.
// rg-code(7) says how to add one.
#pragma once

#include "base/double_double.h"
#include "base/error.h"
#include "kernel/kernel.h"

typedef struct Link Link;
typedef struct Rows Rows;
typedef struct RowLayout RowLayout;

// Sums over the rows that no coefficient changes.
typedef struct {
    DoubleDouble log_factor;             // what the family's loss leaves out of the log-likelihood
    DoubleDouble saturated_loss;         // the loss of a model that fits every row exactly
    DoubleDouble events, squared_events; // of counts: the target, and its square
    DoubleDouble exposure;               // of counts: the exponential of the offset
} LikelihoodConstants;

// What is known of the target before any pass over the rows.
typedef struct {
    double weight;
    const double *class_weights; // by place, the reference first
    size_t class_count, equations;
    LikelihoodConstants constants;
} TargetTotals;

// What a step did to the rows. A row's margin is how strongly its linear predictors favour what
// was observed, and it has one for each rival outcome. A step that raises some margins and lowers
// none could be repeated for ever, so the likelihood has no maximum.
typedef struct {
    StepEffect effect;
    size_t margins;        // of which effect.right are above 0
    size_t losing_margins; // those that fell by more than rounding; only counted on request
} StepEvidence;

// Judged by the row's own scale, so that one vast value cannot hide the other rows' losses.
static inline bool margin_has_fallen(double gain, double scale)
{
    const double tolerance = 1e-9; // what a few Newton steps leave of the parts that are dying away
    return gain < -tolerance * scale;
}

static inline double log_factorial(double n)
{
    int sign; // lgamma would write it to a global, which threads cannot share
    return lgamma_r(n + 1, &sign);
}

typedef struct {
    double observed;
    double expected; // at the rate of the whole table
} EventCount;

// One observation beside a fit. Its weight is in each of these.
typedef struct {
    double leverage;
    double pearson;  // the residual, over its deviation where the dispersion is 1
    double deviance; // its share of the fit's: for least squares, the square of `pearson`
} Residual;

typedef struct {
    const char *name;    // in model files
    const char *title;   // in reports
    const char *program; // that fits it
    int first_format;    // of model files: readers of older ones do not know it

    // The target

    // The target is labels, and a row holds its class's code. Otherwise it is a number.
    // Predictions, margins and exports take the linear predictors of classes for log-odds.
    bool has_classes;

    // The loss is the squared error, whose variance is estimated. So the target is the last column
    // of X'WX, and a fit needs only those sums.
    bool is_least_squares;

    // What is wrong with a number as a target, such as "is negative"; or NULL. May itself be NULL.
    const char *(*fault_in_target)(double y);

    // Adds the rows' share of the constants.
    void (*add_constants)(LikelihoodConstants *total, const RowLayout *layout, const Rows *rows);

    // The link

    double (*mean)(double eta);       // the expected value at a linear predictor
    double (*mean_slope)(double eta); // the derivative of that
    const char *mean_function;        // its name in terms and exports; NULL means the identity
    const char *ratio_name;           // what exp(coefficient) is called; or NULL

    // The loss

    // From link->eta, sets the summed loss, and each row's residual and curvature.
    void (*derive)(Link *link, const Rows *rows);

    // `variance` is x' inverse(X'WX) x, with the curvatures in W. With trials, y is their share.
    Residual (*residual)(double eta, double y, double weight, double variance);

    // For gradient descent: about the most that a row's curvature is, for each unit of its weight.
    double (*greatest_curvature)(const TargetTotals *totals);

    // The rest is for fits by maximum likelihood, and least squares has none of it.

    // Whether errors are robust unless the user asks otherwise, since real data vary more than
    // the family allows.
    bool is_overdispersed;

    // Sets each equation's bias in a model with nothing else, or a good guess at it. Returns that
    // model's loss, or NaN if it takes a pass to find.
    double (*null_model)(const TargetTotals *totals, double *biases);

    // Adds to the residuals what Firth's prior does, and to the curvatures roughly what it does.
    void (*add_firth_terms)(Link *link, const Rows *rows, const double *leverage);

    // The boundary, where a fitted value is 0 or 1

    const char *separation; // says that the likelihood has no maximum, before the terms at fault

    // `change` is what the step added to link->eta. Losing margins are counted if `scale` is given,
    // which is how large each row's change would have been had none of its parts cancelled.
    void (*measure_step)(const Link *link, const Rows *rows, const double *change,
                         const double *scale, StepEvidence *evidence);

    // How much each row has of one of the outcomes: there is one for each class, and at least two.
    // A level whose rows have none of some outcome is pure, and lies on the boundary.
    void (*outcome_shares)(const Link *link, const Rows *rows, size_t outcome, double *out);

    // From the outcomes' weights in a level and in the whole table: how much the level can tell.
    EventCount (*count_events)(const double *level, const double *table,
                               const TargetTotals *totals);
} Family;

extern const Family linear_family, logistic_family, poisson_family;

// These return NULL if there is none.
const Family *family_named(Text name);
const Family *family_of_program(Text program);
