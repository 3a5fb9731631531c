#include "train/absorbing.h"

#include "absorb/choose.h"
#include "base/memory.h"

typedef struct {
    bool applies;
    const char *reason, *remedy;
} Obstacle;

static const DesignColumn *largest_absorbed(const Design *design)
{
    const DesignColumn *largest = NULL;
    for (const DesignColumn *column = design->columns; column < design->columns + design->count;
         column++)
        if (is_absorbed(design, column) && (!largest || design_factor(design, column)->levels >
                                                            design_factor(design, largest)->levels))
            largest = column;
    return largest;
}

bool check_absorbing(const Training *training, Error *error)
{
    const RowLayout *layout = &training->design.layout;
    const Method *method = &training->method;
    size_t equations = larger(training->design.classes.count, 2) - 1;
    if (has_too_many_numbers(layout, equations) && (!is_penalised(method) || training->is_shard))
        return fail(
            error, "the model would have more than the limit of 5,000 coefficients\n%s",
            training->is_shard
                ? "Shards cannot pass it. Name all the designs to one fitter, with a penalty."
                : "Leave out some predictors, or add a penalty such as --l2 cv, which lifts the limit.");
    if (!layout->absorbs)
        return true;
    bool lacks_stand_in =
        training->no_bias && !is_penalised(method) && !layout->factors[0].absorbed;
    const Obstacle obstacles[] = {
        {method->l1 > 0 || method->chosen == CHOSEN_L1, "--l1 needs every level in a dense matrix",
         "Use --l2 with a number"},
        {method->chosen == CHOSEN_L2, "--l2 cv needs every level in a dense matrix",
         "Give --l2 a number, and compare a few with rg-cv"},
        {method->descent, "gradient descent needs every level in a dense matrix",
         "Use the default solver"},
        {method->firth, "--firth needs the leverage that every level gives",
         "Leave it out: pure levels are shrunk without it"},
        {method->errors == ERRORS_HC3 && absorbed_category_count(layout) > 1,
         "--errors hc3 needs leverages, which are unknown where two categories are",
         "Use --errors hc1"},
        {training->needs_rounds, "the rounds of a fit on shards need a dense matrix",
         "Name all the designs to one fitter, which spills to disk"},
        {lacks_stand_in, "with --no-bias, the first category must be one that is",
         "Name it first in -x"},
    };
    const DesignColumn *absorbed = largest_absorbed(&training->design);
    bool was_asked = design_factor(&training->design, absorbed)->must_absorb;
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        if (obstacles[i].applies)
            return fail(error, "%s is absorbed%s; but %s\n%s; or %s.",
                        SHOWN_STRING(absorbed->header),
                        was_asked ? "" : ", since the model passes 5,000 coefficients",
                        obstacles[i].reason, obstacles[i].remedy,
                        was_asked ? "say cat() for absorb()" : "merge rare levels with lump()");
    return true;
}
