#include "infer/influence.h"

#include <math.h>

// A leverage this near to 1 is 1 but for rounding: the row decides a coefficient alone, as the one
// row of a level does, and no fit without it could predict it.
static const double least_rest = 1e-10;

static const Influence decisive = {1, NAN, NAN};

// The residual over the deviation of a fit without its row.
static double studentized_residual(Residual residual, double sigma, double df_residual)
{
    // If the squares that such a fit would leave are lost in the rounding of the whole, the other
    // rows fit exactly, and there is no deviation to measure this one by.
    double rest = 1 - residual.leverage;
    double squares = sigma * sigma * df_residual, others = squares - residual.deviance / rest;
    if (df_residual > 1 && others > 1e-14 * squares)
        return residual.pearson / sqrt(others / (df_residual - 1) * rest);
    return NAN;
}

// Its square is about what the deviance would fall by without the row.
static double likelihood_residual(Residual residual)
{
    double leverage = residual.leverage, pearson = residual.pearson;
    return copysign(sqrt(residual.deviance + leverage * pearson * pearson / (1 - leverage)),
                    pearson);
}

Influence influence_of(Residual residual, double rank, double sigma, double df_residual)
{
    double rest = 1 - residual.leverage, left_out = residual.pearson / rest;
    if (rest < least_rest)
        return decisive;
    double cooks = left_out * left_out * residual.leverage / rank;
    if (isnan(sigma))
        return (Influence){residual.leverage, likelihood_residual(residual), cooks};
    return (Influence){residual.leverage, studentized_residual(residual, sigma, df_residual),
                       cooks / (sigma * sigma)};
}
