#include "fit/influence.h"

#include <math.h>

// A leverage this near to 1 is 1 but for rounding: the row decides a coefficient alone, as the one
// row of a level does, and no fit without it could predict it.
static const double least_rest = 1e-10;

static const Influence decisive = {1, NAN, NAN};

Residual residual_of_linear(double error, double weight, double variance)
{
    return (Residual){weight * variance, sqrt(weight) * error, weight * error * error};
}

// share * log(share / p), where p is the probability at these log-odds.
static double divergence(double share, double eta)
{
    if (share == 0)
        return 0;
    double loss = fmax(-eta, 0) + log1p(exp(-fabs(eta)));
    return share == 1 ? loss : share * (log(share) + loss);
}

Residual residual_of_logistic(double eta, double share, double weight, double variance)
{
    // (share - p) / sqrt(p q), in a form that keeps its digits where p or q is near 0.
    double root_odds = exp(eta / 2), root_curvature = 1 / (root_odds + 1 / root_odds);
    double above = share > 0 ? share / root_odds : 0;
    double below = share < 1 ? (1 - share) * root_odds : 0;
    double deviance = 2 * (divergence(share, eta) + divergence(1 - share, -eta));
    return (Residual){weight * root_curvature * root_curvature * variance,
                      sqrt(weight) * (above - below), weight * fmax(deviance, 0)};
}

static double cooks_distance(Residual residual, double rank, double dispersion)
{
    double left_out = residual.pearson / (1 - residual.leverage);
    return left_out * left_out * residual.leverage / (dispersion * rank);
}

Influence influence_of_linear(Residual residual, double rank, double sigma, double df_residual)
{
    double rest = 1 - residual.leverage;
    if (rest < least_rest)
        return decisive;
    // The squares that a fit without this row would leave. If they are lost in the rounding of the
    // whole, the other rows fit exactly, and there is no deviation to measure this one by.
    double squares = sigma * sigma * df_residual, others = squares - residual.deviance / rest;
    double studentized = NAN;
    if (df_residual > 1 && others > 1e-14 * squares)
        studentized = residual.pearson / sqrt(others / (df_residual - 1) * rest);
    return (Influence){residual.leverage, studentized,
                       cooks_distance(residual, rank, sigma * sigma)};
}

Influence influence_of_logistic(Residual residual, double rank)
{
    double leverage = residual.leverage, rest = 1 - leverage;
    if (rest < least_rest)
        return decisive;
    double squared = residual.deviance + leverage * residual.pearson * residual.pearson / rest;
    return (Influence){leverage, copysign(sqrt(squared), residual.pearson),
                       cooks_distance(residual, rank, 1)};
}
