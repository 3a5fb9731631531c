// How a series is correlated along itself: as noise, plus smooth parts that fade at their own
// rates.
#pragma once

#include <math.h>
#include <stddef.h>

// Scales double from half a row up to this many rows.
enum { LONGEST_SCALE = 1024, MOST_SCALES = 12 };

// Matern's correlation of order 3/2, which is a half at 1.7 scales and 2e-6 at 16.
static inline double correlation_at(double lag, double scale)
{
    return (1 + lag / scale) * exp(-lag / scale);
}

typedef struct {
    double noise; // a variance, above 0
    double scales[MOST_SCALES], variances[MOST_SCALES];
    size_t count;
    double longest; // the longest scale that the series could have shown
} Variogram;

// The values are NaN where missing. Those present, one at least, have a mean of 0, and a variance
// of 1 unless all are 0.
Variogram variogram_fit(const double *values, size_t count);
