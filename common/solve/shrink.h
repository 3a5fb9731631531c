// The fit for two classes that only a category's pure levels separate. Firth's penalty would pull
// each such level towards a half, and with rare events predict several times as many as there are
// (Puhr and others, 2017). This pulls a category's thin levels towards each other instead.
#pragma once

#include "fit/level_classes.h"
#include "solve/newton.h"

// The prior on one factor's coefficients.
typedef struct {
    const Factor *factor;
    double *precision; // for each level, about the thin levels' centre; 0 if it is well filled
    double *share;     // of each level in the mean of them all
    double scale;      // multiplies all the precisions
} LevelPrior;

// Zeroed, it is empty.
typedef struct {
    LevelPrior *priors; // for each factor of a category that has a pure level
    size_t count;
    LevelClasses tally;
} Shrinkage;

// Counts each level's classes. False only if a pass fails.
bool shrinkage_make(Shrinkage *shrinkage, const Problem *problem, Error *error);
void shrinkage_free(Shrinkage *shrinkage);

// Names them, in fit->separating, as what separates the classes.
void shrinkage_mark_pure_levels(const Shrinkage *shrinkage, Fit *fit);

// Returns the penalty at b, and takes its slope off the gradient of the log-likelihood.
double shrinkage_apply(const Shrinkage *shrinkage, const double *b, DoubleDouble *gradient);

// How firmly the Hessian ties a level to its centre.
double level_prior_tie(const LevelPrior *prior, size_t level);

// From a Newton that has just been started. False also if something else separates the classes.
// Its factor then has a place for each prior's centre, after those of the coefficients.
// Columns that are `held` stay as they started; that may be NULL.
bool shrinkage_run(const Shrinkage *shrinkage, const bool *held, Newton *newton, Error *error);

// Adds `times` the priors' Hessian to a matrix of `size` coefficients, and a row for each centre.
void shrinkage_add_hessian(const Shrinkage *shrinkage, size_t size, double times, Triangle *matrix);
