// Random values for the levels are moved until they change no row. Such vectors go on being
// independent until they span all the ties.
#include "absorb/ties.h"

#include "absorb/reduction.h"
#include "base/memory.h"
#include "base/random.h"
#include "kernel/dot.h"

// The first category's part of a tie follows from the rest, so vectors leave it out.
typedef struct {
    size_t length, count;
    double *vectors; // orthonormal
} Span;

// Returns whether the lane was independent, and so has joined the span.
static bool add_to_span(Span *span, const LevelSystem *system, const PanelEntry *values,
                        size_t lane)
{
    // A new direction leaves about 0.3, and the conjugate gradients' error about 1e-8.
    const double least_remainder = 1e-3;
    RESIZE(span->vectors, (span->count + 1) * span->length);
    double *vector = span->vectors + span->count * span->length;
    for (size_t i = 0; i < span->length; i++)
        vector[i] = values[system->first + i].lane[lane];
    for (const double *other = span->vectors; other < vector; other += span->length) {
        double share = dot(vector, other, span->length);
        for (size_t i = 0; i < span->length; i++)
            vector[i] -= share * other[i];
    }
    double remainder = sqrt(dot(vector, vector, span->length));
    if (remainder < least_remainder)
        return false;
    for (size_t i = 0; i < span->length; i++)
        vector[i] /= remainder;
    span->count++;
    return true;
}

bool ties_find(Ties *ties, const LevelSystem *system, Error *error)
{
    enum { MOST_NUMBERS = 1 << 24, DEPENDENT_TO_BE_SURE = 3 };
    Span span = {system->absorbed - system->first};
    PanelEntry *values = NEW(PanelEntry, system->absorbed);
    *ties = (Ties){.mixture = NEW(double, system->absorbed)};
    Random random = {0};
    size_t dependent = 0;
    bool ok;
    do {
        for (size_t place = system->first; place < system->absorbed; place++)
            for (size_t lane = 0; lane < PANEL_WIDTH; lane++)
                values[place].lane[lane] =
                    place_has_rows(system, place) ? random_uniform(&random) - 0.5 : 0;
        ok = reduce_to_null_vectors(system, values, error);
        for (size_t lane = 0; ok && lane < PANEL_WIDTH; lane++)
            dependent += !add_to_span(&span, system, values, lane);
    } while (ok && dependent < DEPENDENT_TO_BE_SURE && span.count < MOST_COUNTED_TIES &&
             span.count * span.length < MOST_NUMBERS);
    for (size_t place = 0; place < system->absorbed; place++)
        ties->mixture[place] = values[place].lane[0];
    ties->count = span.count;
    free(values);
    free(span.vectors);
    return ok;
}
