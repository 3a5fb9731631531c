// A pass over the rows like that of fit/pass.h, but with a sparse Hessian.
#pragma once

#include "fit/pass.h"

// Zeroed but for the problem, it is ready. It must not be moved.
typedef struct SparsePass SparsePass;
struct SparsePass {
    const Problem *problem;
    bool doubles_suffice; // see level_sums_add_rows
    Visitor visitor;
    Query query;

    Pass totals;            // the loss, the effect of the step, and the dense columns' Hessian
    DoubleDouble *gradient; // for each column
    LevelSums levels;

    struct RowShare *shares; // one for each thread, if the rows are summed in shares
    size_t threads;
};

// At `b`, to which `step` led; that may be NULL.
bool sparse_pass_run(SparsePass *pass, const double *b, const double *step, Error *error);
void sparse_pass_free(SparsePass *pass);

void sparse_pass_add_to_hessian(SparsePass *pass, size_t i, size_t j, DoubleDouble amount);
