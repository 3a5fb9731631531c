// Limited-memory BFGS (Nocedal, 1980): the last few steps correct a Hessian that is only roughly
// right.
#pragma once

#include "sums/cholesky.h"

typedef struct {
    size_t size, remembered;
    double *score;         // the latest gradient of what is maximised
    double *moves, *falls; // each step, and what it took off the score
} Secants;

void secants_init(Secants *secants, size_t size);
void secants_free(Secants *secants);

// Takes the score after a step. Unless the step is `telling`, the memory starts afresh.
void secants_update(Secants *secants, const double *step, const DoubleDouble *score, bool telling);

// A rough Hessian: for each equation, `scale` times the matrix that is factored.
typedef struct {
    const Cholesky *factor;
    double scale;
    size_t equations;
    bool has_reference; // they are measured from one class, whose own share joins them all
} Metric;

// Sets the next step, and returns its product with the score: the distance left, squared, in
// standard errors.
double secants_direction(const Secants *secants, const Metric *metric, double *direction);
