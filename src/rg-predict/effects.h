// --explain: each term's part of the linear predictor.
#pragma once

#include "model/predictor.h"

typedef struct {
    char *header;
    const DesignColumn *source; // a term or the offset; NULL for the bias
    const double *b;            // its equation's coefficients
} Effect;

// Once made they are only read. Zeroed, there are none.
typedef struct {
    const Model *model;
    Effect *items; // equation by equation, each with its bias last
    size_t count;
    Conversion to_unit; // of the prediction that they add up to
} Effects;

void effects_plan(Effects *effects, const Model *model, const Predictor *predictor);
void effects_free(Effects *effects);

typedef struct {
    size_t first, count;
} RowRange;

// One effect in some rows. It means nothing in those that have no prediction.
void effects_find(const Effects *effects, size_t which, const Rows *rows, RowRange range,
                  double *out);
