// The sums behind a regression's scores, for values of any size that a double can hold.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/double_double.h"

// Truths and predictions are taken less those of the first row, so that an offset costs no digits.
typedef enum { OF_TRUTH, OF_PREDICTION, OF_ERROR, QUANTITIES } Quantity;

// Zeroed, it is empty. Each quantity is summed in units of 2^exponent, which is 1 until a square
// would overflow or underflow.
typedef struct {
    DoubleDouble weight;
    double first_truth, first_prediction, max_error;
    DoubleDouble sums[QUANTITIES], squares[QUANTITIES];
    DoubleDouble products;       // of truth and prediction
    DoubleDouble absolute_error; // in the error's units
    int exponents[QUANTITIES];
} RegressionSums;

// The weight is positive, and neither value is missing.
void regression_add(RegressionSums *sums, double truth, double prediction, double weight);

// Quicker, for rows of weight 1. Passes over those that lack a value, and returns how many it
// added. They are summed in plain doubles, so a run of this length costs two digits at worst.
enum { REGRESSION_RUN = 128 };
size_t regression_add_run(RegressionSums *sums, const double *truth, const double *prediction,
                          size_t count);

// A score as fraction * 2^exponent, since it may lie beyond a double. The fraction is NaN if the
// score is undefined.
typedef struct {
    double fraction;
    int exponent;
} ScaledScore;

typedef struct {
    ScaledScore mse, rmse, mae, r2, pearson, mean_error, max_error;
} RegressionScores;

RegressionScores regression_scores(const RegressionSums *sums);
