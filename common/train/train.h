// From sums and rows to a model: poses the problem to the family, and puts names to the answer.
#pragma once

#include "train/training.h"

// A problem, with what it points to. It must not be moved.
typedef struct {
    Problem problem;
    size_t *columns, *references;
    double *class_weights;
    Sums own_sums; // if those given had to be balanced, or made whole
} PosedProblem;

// Starts the model, and poses its problem on these rows and their sums. Levels and classes that the
// sums lack are no part of either. The caller may then give the problem a start, an observer or
// remote rows. Free both, whatever happens.
bool train_pose(PosedProblem *posed, Model *model, const Training *training,
                const FitSettings *settings, const Sums *sums, Dataset data, Error *error);
void posed_problem_free(PosedProblem *posed);

bool train_solve(const Problem *problem, Model *model, Error *error);
