// The test part is shared among the strata by largest remainders: each gets the whole part of its
// exact share, and the units that are left go to those with the greatest fractions.
#include "draw.h"

#include <math.h>

#include "base/memory.h"

typedef struct {
    double fraction;
    uint64_t lot; // settles a tie; no two are equal
    size_t stratum;
} Remainder;

static int compare_remainders(const void *first, const void *second)
{
    const Remainder *a = first, *b = second;
    if (a->fraction != b->fraction)
        return a->fraction > b->fraction ? -1 : 1;
    if (a->lot != b->lot)
        return a->lot < b->lot ? -1 : 1;
    return 0;
}

// Neither part is empty.
static size_t size_of_test(size_t units, double share)
{
    size_t nearest = (size_t)round(share * (double)units);
    return smaller(larger(nearest, 1), units - 1);
}

Draw draw_start(const size_t *sizes, const size_t *order, size_t stratum_count, double share,
                uint64_t seed)
{
    // Fractions are compared to six places, so that 0.2 of 6 ties with 0.2 of 11 despite rounding.
    const double places = 1e6;
    Draw draw = {{scramble(seed)}, NEW(Stratum, stratum_count)};
    Random lots = {scramble(~seed)};
    Remainder *remainders = NEW(Remainder, stratum_count);
    size_t units = 0, given = 0;
    for (size_t i = 0; i < stratum_count; i++) {
        size_t number = order[i], size = sizes[number];
        double exact = share * (double)size;
        size_t whole = smaller((size_t)exact, size - 1);
        draw.strata[number] = (Stratum){size, whole};
        remainders[i] =
            (Remainder){round((exact - (double)whole) * places), random_bits(&lots), number};
        units += size;
        given += whole;
    }
    qsort(remainders, stratum_count, sizeof *remainders, compare_remainders);
    size_t wanted = size_of_test(units, share);
    for (size_t i = 0; given + i < wanted; i++)
        draw.strata[remainders[i].stratum].wanted++;
    free(remainders);
    return draw;
}
