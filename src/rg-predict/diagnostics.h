// --influence: the residual, leverage, studentized residual and Cook's distance of the rows that a
// model was fitted to; and the guard that they are those rows.
#pragma once

#include "model/inputs.h"
#include "model/predictor.h"

// The columns, in order.
enum { AT_RESIDUAL, AT_LEVERAGE, AT_STUDENTIZED, AT_COOKS, DIAGNOSTIC_COLUMNS };

// Over the rows that a fit would have used.
typedef struct {
    double rows, deviance;
    double rounding; // the deviance that rounding alone could give
} Evidence;

// Zeroed, there are none. Threads only read them; the one whose turn it is adds to `seen`.
typedef struct {
    const Inputs *inputs;
    const Predictor *predictor;
    char *headers[DIAGNOSTIC_COLUMNS];
    size_t count; // of those: all or none

    Operand truth, weight, frequency, trials; // NO_OPERAND where not needed
    Operand clusters[MOST_CLUSTERINGS];
    size_t cluster_count;
    double rank;
    Evidence fitted, seen;
} Diagnostics;

// One thread's. Zeroed, it is ready.
typedef struct {
    double *values; // the columns, as far apart as those of the rows
    Evidence evidence;
    LabelCache classes;
    Buffer memory, scratch;
} DiagnosticBlock;

// Whether the model has what they need. If not, the error says why.
bool diagnostics_accept(const Model *model, Error *error);

// Free them even if this fails.
bool diagnostics_plan(Diagnostics *diagnostics, const Predictor *predictor, Inputs *inputs,
                      Error *error);
void diagnostics_free(Diagnostics *diagnostics);

void diagnostics_find(const Diagnostics *diagnostics, DiagnosticBlock *own, const InputBlock *input,
                      const Predicted *predicted, const Block *block); // in parallel
bool diagnostics_merge(Diagnostics *diagnostics, const DiagnosticBlock *own,
                       Error *error); // in order
bool diagnostics_finish(const Diagnostics *diagnostics, Error *error);
void diagnostic_block_free(DiagnosticBlock *own);
