// What needs the scores in order: curves, their areas, and the choice of a threshold.
#pragma once

#include "score/tally.h"

typedef struct {
    double tp, fp, fn, tn;
} Outcomes;

// The rows down to some score, were they all called positive.
typedef struct {
    Tie tie;
    Outcomes outcomes;
    bool first; // of its group
} Cut;

bool sweep_cuts(Tally *tally, void (*visit)(void *context, const Cut *cut), void *context,
                Error *error);

typedef enum { CURVE_ROC = 1, CURVE_PR, CURVE_CALIBRATION } CurveKind;

const char *curve_header(CurveKind kind);

// Each point has the header's values, of which the second and third are x and y.
typedef void CurveVisitor(void *context, size_t group, const double *values, size_t count);
bool trace_curve(Tally *tally, CurveKind kind, CurveVisitor *visit, void *context, Error *error);

// NaN, never 0, where there is nothing to divide by.
static inline double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}
