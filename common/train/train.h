// From sums and rows to a model: poses the problem to the solvers, and puts names to the answer.
#pragma once

#include "train/training.h"

// The classes' codes in order, the positive one last. The caller frees them.
bool train_order_classes(const Layout *layout, const Sums *sums, const char *positive,
                         size_t **classes, size_t *count, Error *error);

// Starts the model, and completes a problem in which the sums and the rows are set.
// Levels and classes that the sums lack are no part of either. Free both, whatever happens.
bool train_pose(Problem *problem, Model *model, const Layout *layout, const FitSettings *settings,
                Error *error);
bool train_solve(const Problem *problem, Model *model, Error *error);
void problem_free(Problem *problem);

// Says what the user should know of the fit: aliased columns, separation, and the like.
void train_note(const Model *model, const char *prefix);
void train_note_levels(const Layout *layout);

// Adds the keys that stand above the table, and the standard errors.
void train_describe(Model *model, const Training *training, const FitSettings *settings);

// The terms that separate the classes, as a list. The caller frees it.
char *separating_terms(const Model *model);
