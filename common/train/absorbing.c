#include "train/absorbing.h"

#include "absorb/choose.h"
#include "base/memory.h"

typedef struct {
    bool applies;
    const char *reason, *remedy;
} Obstacle;

bool check_absorbing(const Training *training, Error *error)
{
    const RowLayout *layout = &training->design.layout;
    const Method *method = &training->method;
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
        {training->needs_rounds, "the rounds of a logistic fit on shards need a dense matrix",
         "Name all the designs to one rg-logfit, which spills to disk"},
        {lacks_stand_in, "with --no-bias, the first category must be one that is",
         "Name it first in -x"},
    };
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        if (obstacles[i].applies)
            return fail(error,
                        "%s is absorbed, since the model passes 5,000 coefficients; but %s\n"
                        "%s; or merge rare levels with lump().",
                        SHOWN_STRING(design_largest_factor(&training->design)->header),
                        obstacles[i].reason, obstacles[i].remedy);
    return true;
}
