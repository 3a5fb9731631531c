// The text of a LAS file with new curves spliced in. Nothing else of it changes.
#pragma once

#include "las.h"
#include "new_curve.h"

// With a NULL line, if it declares none.
void splice_header(Buffer *out, const Las *las, const NewCurve *curves, size_t count);

// The step that was read last. A value that is NaN gets the file's null.
void splice_step(Buffer *out, const Las *las, const double *values, size_t count, int decimals,
                 Buffer *scratch);
