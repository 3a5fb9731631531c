// The statistics of one column of numbers.
#pragma once

#include "distinct.h"

// The least or the greatest value.
typedef struct {
    double value;
    double next; // the nearest that differs; infinite if none does
    size_t count;
} Extreme;

// Where `count` is 0, the real numbers are NaN.
typedef struct {
    size_t count;
    size_t distinct; // figures_of leaves out the huge ones
    Extreme least, most;
    double median, mean, sd;
    bool whole;         // no value has a fraction
    size_t spikes;      // values far outside the bulk
    double spike_share; // theirs, of the variance
} Figures;

// Any number of threads may do this at once, each with its own counter.
bool figures_of(Figures *figures, const ValueSet *set, const Spool *spool, DistinctCounter *counter,
                Error *error);
