// The rows of a model's table: which they are, in what order, and their names.
#pragma once

#include "model/design.h"
#include "sums/sums.h"

// One row, in each equation.
typedef struct {
    size_t column;              // of the RowLayout
    const DesignColumn *source; // NULL for the bias
    size_t level;
    size_t part; // of a spline: which of its columns, from 0
    bool is_reference;
} Coefficient;

typedef struct {
    bool with_bias;
    bool with_references; // a penalised fit has none
    const Sums *sums;     // unless NULL, levels that these lack are left out
} CoefficientChoice;

// In the design's order, with levels sorted, and the bias last. The caller frees the list.
Coefficient *coefficients_list(const Design *design, CoefficientChoice choice, size_t *count);

// The caller frees each. The bias has a name, but no term. A name leaves out what a term has learnt
// at length, as in spline(age,4)[2].
Term *coefficient_term(const Design *design, const Coefficient *coefficient);
char *coefficient_name(const Design *design, const Coefficient *coefficient);
