// A design as lines of a model or a partial fit, and back.
#pragma once

#include "model/design.h"
#include "model/document.h"

// The recipe, and the "term", "range" and "level" lines. Kept columns are no part of a fit.
// `ranges` has one for each dense column, or is NULL.
void design_put(Buffer *out, const Design *design, const Extent *ranges, bool with_bias);
void design_put_classes(Buffer *out, const Design *design, const size_t *classes, size_t count);

// The first format that can hold the design.
int design_format(const Design *design);

// Reads all that those two write. The caller frees the design and the ranges, even on failure.
bool design_read(Design *design, Extent **ranges, const Document *document, Error *error);

// The columns in the order that they will have once the design is written and read back.
// The caller frees the list.
size_t *design_written_order(const Design *design);
