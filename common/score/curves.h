// What needs the scores in order: the outcomes at each threshold, and curves.
#pragma once

#include "score/rates.h"
#include "score/tally.h"

// The rows down to some score, were they all called positive.
typedef struct {
    Tie tie;
    Outcomes outcomes;
    bool first; // of its group
} Cut;

typedef void CutVisitor(void *context, const Cut *cut);

// A score whose rows have no weight makes no cut.
bool sweep_cuts(Tally *tally, CutVisitor *visit, void *context, Error *error);

typedef enum { CURVE_ROC = 1, CURVE_PR, CURVE_CALIBRATION } CurveKind;

const char *curve_header(CurveKind kind);

// Each point has the header's values, of which the second and third are x and y.
typedef void CurveVisitor(void *context, size_t group, const double *values, size_t count);
bool trace_curve(Tally *tally, CurveKind kind, CurveVisitor *visit, void *context, Error *error);
