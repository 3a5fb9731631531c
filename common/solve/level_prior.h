// The prior on levels. It moves each row's outcome a share of the way towards what a simpler model
// predicts for that row; the thinner the row's level, the greater the share. No outcome is then at
// the boundary, so the likelihood has a maximum. With a canonical link, such a change of the
// outcomes only adds a constant to the gradient.
#pragma once

#include "fit/level_tally.h"
#include "solve/newton.h"

// It must not be moved.
typedef struct {
    const Problem *problem;
    DoubleDouble *gradient; // for each coefficient
    double strength;        // multiplies it
    double *kept; // by column: the share of their own outcomes that a level's rows still have
    Triangle information; // the Hessian of the shares that were moved; only for robust errors
} LevelPrior;

void level_prior_init(LevelPrior *prior, const Problem *problem);
void level_prior_free(LevelPrior *prior);

// Shrinks one more category towards the fit that `simpler` has just made. That fit's bias is moved
// first, so that the shrinking leaves the total of each outcome as it was.
bool level_prior_add(LevelPrior *prior, const LevelTally *tally, size_t category, Newton *simpler,
                     Error *error);

// It borrows the level prior.
Prior level_prior_for_newton(LevelPrior *prior);
