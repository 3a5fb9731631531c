// What one column adds to the linear predictor, with the partial residuals around it.
#pragma once

#include "effect_terms.h"
#include "kinds.h"

// Variables that follow each other.
typedef struct {
    size_t first, count;
} Summands;

// How the effects give the prediction.
typedef enum { LINK_UNKNOWN, LINK_IDENTITY, LINK_LOGIT, LINK_LOG } Link;

typedef struct {
    Points points;
    EffectTerms terms;
    Summands own, all;
    size_t x, category, line;       // variables, as are all below
    size_t effect, partial, spread; // the last is where a partial residual stands along x
    size_t gap, count_gap; // how far the effects are from the prediction, and from its logarithm
    Link link;
    size_t places[MOST_LEVELS]; // along the axis, of each level of x
} Effect;

// Free the effect even if this fails.
bool effect_read(Effect *effect, const Request *request, Error *error);
void effect_free(Effect *effect);
