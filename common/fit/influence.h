// How far one row stands from a fit, and how much it moves it: R's hatvalues, rstudent and
// cooks.distance (Belsley, Kuh and Welsch, 1980; for a logistic fit, Williams, 1987).
#pragma once

// One observation. Its weight is in each of these.
typedef struct {
    double leverage;
    double pearson;  // the residual, over its deviation where the dispersion is 1
    double deviance; // its share of the fit's: for least squares, the square of `pearson`
} Residual;

typedef struct {
    double leverage, studentized, cooks; // NaN where undefined
} Influence;

// `variance` is x' inverse(X'WX) x, with the curvatures in W for a logistic fit.
Residual residual_of_linear(double error, double weight, double variance);
Residual residual_of_logistic(double eta, double share, double weight, double variance);

Influence influence_of_linear(Residual residual, double rank, double sigma, double df_residual);
Influence influence_of_logistic(Residual residual, double rank);
