#include "absorb/pure_levels.h"

// An absorbed category has no reference while it is solved for. Its centre stands still instead.
void add_priors_to_hessian(const Shrinkage *shrinkage, SparsePass *pass)
{
    for (size_t i = 0; i < shrinkage->count; i++) {
        const LevelPrior *prior = &shrinkage->priors[i];
        size_t centre = centre_column(pass->problem->layout, i);
        for (size_t level = 0; level < prior->factor->levels; level++) {
            size_t column = prior->factor->column[level];
            DoubleDouble tie = dd(level_prior_tie(prior, level));
            sparse_pass_add_to_hessian(pass, column, column, tie);
            if (prior->factor->absorbed)
                continue;
            sparse_pass_add_to_hessian(pass, centre, centre, tie);
            sparse_pass_add_to_hessian(pass, centre, column, dd_negated(tie));
        }
    }
}
