// What the user should know of a fit: aliased columns, separation, and the like.
#pragma once

#include "base/context.h"
#include "model/model.h"

// Each note starts with `prefix`. That on separation is apart, since folds share one.
void note_separation(const Context *context, const Model *model, const char *prefix);
void note_remarks(const Context *context, const Model *model, const char *prefix);

// The terms that separate the classes, as a list. The caller frees it.
char *separating_terms(const Model *model);

// Those beside shrunk levels that had to be fitted with them, or NULL. The caller frees them.
char *terms_fitted_with_levels(const Model *model);
