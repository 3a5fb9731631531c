// Levels whose rows are all of one class, where categories are absorbed. See fit/shrink.h.
#pragma once

#include "absorb/hessian.h"
#include "solve/shrink.h"

// Each prior's centre is a column, after those of the layout.
static inline size_t centre_column(const RowLayout *layout, size_t prior)
{
    return layout->columns + prior;
}

// As shrinkage_add_hessian. The pass must have room for the centres.
void add_priors_to_hessian(const Shrinkage *shrinkage, SparsePass *pass);
