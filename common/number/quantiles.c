// Each wanted rank is hunted down between two bounds. A pass counts the values in equal bins
// between them, and the bounds close in on the rank's bin; once that holds few enough, a last pass
// collects it. Bins are equal in the values' keys, so five passes tell any two values apart.
#include "number/quantiles.h"

#include <math.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    BINS = 1 << 13,       // their counts stay near the first-level cache
    FEW_ENOUGH = 1 << 17, // values: a megabyte
};

// Hoare's selection. Afterwards no earlier value is greater than that at `rank`, and no later less.
static double select_rank(double *values, size_t count, size_t rank)
{
    Random random = {0};
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1;
    while (low < high) {
        double pivot = values[low + (ptrdiff_t)random_below(&random, (uint64_t)(high - low + 1))];
        ptrdiff_t up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up > down)
                break;
            double swapped = values[up];
            values[up++] = values[down];
            values[down--] = swapped;
        }
        if ((ptrdiff_t)rank <= down)
            high = down;
        else if ((ptrdiff_t)rank >= up)
            low = up;
        else
            break;
    }
    return values[rank];
}

// Type 7 lies between two neighbouring ranks.
typedef struct {
    size_t lower, upper;
    double fraction;
} RankPair;

static RankPair ranks_for(size_t count, double share)
{
    // R counts from 1, and its rounding is kept so that the knots are its knots.
    double place = 1 + (double)(count - 1) * share;
    return (RankPair){(size_t)floor(place) - 1, (size_t)ceil(place) - 1, place - floor(place)};
}

static double interpolate(double lower, double upper, double fraction)
{
    return lower == upper ? lower : (1 - fraction) * lower + fraction * upper;
}

double quantile_in_place(double *values, size_t count, double share)
{
    RankPair ranks = ranks_for(count, share);
    double lower = select_rank(values, count, ranks.lower);
    if (ranks.upper == ranks.lower)
        return lower;
    return interpolate(lower, select_rank(values + ranks.upper, count - ranks.upper, 0),
                       ranks.fraction);
}

typedef struct {
    double value;
    size_t repeats;
} Repeated;

// The values whose keys lie from `low` to `high`, and the wanted ranks among them.
typedef struct {
    uint64_t low, high;
    size_t below, count; // how many ranks lie below those, and how many values they are
    size_t first, end;   // of the wanted ranks
    double *collected;
    Repeated *repeated; // in its place, where values have repeats
    size_t filled;
} Bracket;

typedef struct {
    ValueReader reader;
    ValueReader *repeats; // in step with it; or NULL
    const size_t *ranks;  // rising
    double *found;        // for each
} Hunt;

// How a bracket is divided. A value's bin is (key - low) >> shift.
typedef struct {
    uint64_t low, span;
    int shift;
} Bins;

static Bins bins_of(const Bracket *bracket, size_t count)
{
    Bins bins = {bracket->low, bracket->high - bracket->low, 0};
    while (bins.span >> bins.shift >= count)
        bins.shift++;
    return bins;
}

static bool count_bins(ValueReader *reader, Bins bins, size_t *counts)
{
    value_reader_rewind(reader);
    while (value_reader_next_keys(reader)) {
        const size_t count = reader->count;
        for (size_t i = 0; i < count; i++) {
            uint64_t above_low = reader->keys[i] - bins.low;
            if (above_low <= bins.span)
                counts[above_low >> bins.shift]++;
        }
    }
    return !reader->failed;
}

static void rewind_repeated(Hunt *hunt)
{
    value_reader_rewind(&hunt->reader);
    value_reader_rewind(hunt->repeats);
}

static bool next_repeated(Hunt *hunt)
{
    return value_reader_next_keys(&hunt->reader) && value_reader_next_values(hunt->repeats);
}

// `ranks` gets how many each bin takes up.
static bool count_repeated_bins(Hunt *hunt, Bins bins, size_t *counts, size_t *ranks)
{
    rewind_repeated(hunt);
    while (next_repeated(hunt)) {
        for (size_t i = 0; i < hunt->reader.count; i++) {
            uint64_t above_low = hunt->reader.keys[i] - bins.low;
            if (above_low > bins.span)
                continue;
            counts[above_low >> bins.shift]++;
            ranks[above_low >> bins.shift] += (size_t)hunt->repeats->values[i];
        }
    }
    return !hunt->reader.failed && !hunt->repeats->failed;
}

// Makes a bracket of each bin that holds a wanted rank, and returns how many there are.
static size_t bracket_bins(const Hunt *hunt, const Bracket *whole, Bins bins, const size_t *counts,
                           const size_t *ranks, Bracket *parts)
{
    size_t part_count = 0, below = whole->below, next = whole->first;
    for (uint64_t bin = 0; next < whole->end; bin++) {
        size_t first = next;
        while (next < whole->end && hunt->ranks[next] < below + ranks[bin])
            next++;
        if (next > first) {
            uint64_t start = bin << bins.shift, last = start + ((1ULL << bins.shift) - 1);
            parts[part_count++] = (Bracket){bins.low + start,
                                            bins.low + (last < bins.span ? last : bins.span),
                                            below,
                                            counts[bin],
                                            first,
                                            next};
        }
        below += ranks[bin];
    }
    return part_count;
}

// In one pass, for all the parts that have room for their values. `part_of` gives each bin's,
// from 1.
static bool collect(ValueReader *reader, Bins bins, const uint8_t *part_of, Bracket *parts)
{
    value_reader_rewind(reader);
    while (value_reader_next_keys(reader)) {
        const size_t count = reader->count;
        for (size_t i = 0; i < count; i++) {
            uint64_t above_low = reader->keys[i] - bins.low;
            if (above_low > bins.span || !part_of[above_low >> bins.shift])
                continue;
            Bracket *part = &parts[part_of[above_low >> bins.shift] - 1];
            part->collected[part->filled++] = value_set_value_of(reader->set, reader->keys[i]);
        }
    }
    return !reader->failed;
}

static bool collect_repeated(Hunt *hunt, Bins bins, const uint8_t *part_of, Bracket *parts)
{
    const ValueReader *reader = &hunt->reader;
    rewind_repeated(hunt);
    while (next_repeated(hunt)) {
        for (size_t i = 0; i < reader->count; i++) {
            uint64_t above_low = reader->keys[i] - bins.low;
            if (above_low > bins.span || !part_of[above_low >> bins.shift])
                continue;
            Bracket *part = &parts[part_of[above_low >> bins.shift] - 1];
            part->repeated[part->filled++] = (Repeated){
                value_set_value_of(reader->set, reader->keys[i]), (size_t)hunt->repeats->values[i]};
        }
    }
    return !reader->failed && !hunt->repeats->failed;
}

static int compare_repeated(const void *first, const void *second)
{
    double a = ((const Repeated *)first)->value, b = ((const Repeated *)second)->value;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

static void select_repeated(Hunt *hunt, Bracket *part)
{
    qsort(part->repeated, part->count, sizeof *part->repeated, compare_repeated);
    const Repeated *next = part->repeated;
    size_t below = part->below;
    for (size_t i = part->first; i < part->end; i++) {
        while (below + next->repeats <= hunt->ranks[i]) {
            below += next->repeats;
            next++;
        }
        hunt->found[i] = next->value;
    }
}

static bool hunt_within(Hunt *hunt, const Bracket *whole);

static bool finish_part(Hunt *hunt, Bracket *part)
{
    if (part->repeated) {
        select_repeated(hunt, part);
        return true;
    }
    if (!part->collected)
        return hunt_within(hunt, part);
    for (size_t i = part->first; i < part->end; i++)
        hunt->found[i] = select_rank(part->collected, part->count, hunt->ranks[i] - part->below);
    return true;
}

static bool hunt_within(Hunt *hunt, const Bracket *whole)
{
    if (whole->low == whole->high) {
        for (size_t i = whole->first; i < whole->end; i++)
            hunt->found[i] = value_set_value_of(hunt->reader.set, whole->low);
        return true;
    }
    size_t bin_count = smaller(BINS, larger(whole->count, 2));
    Bins bins = bins_of(whole, bin_count);
    size_t *counts = NEW(size_t, bin_count);
    uint8_t *part_of = NEW(uint8_t, bin_count);
    Bracket *parts = NEW(Bracket, whole->end - whole->first);
    size_t *ranks = hunt->repeats ? NEW(size_t, bin_count) : NULL;
    bool ok = ranks ? count_repeated_bins(hunt, bins, counts, ranks)
                    : count_bins(&hunt->reader, bins, counts);
    size_t part_count =
        ok ? bracket_bins(hunt, whole, bins, counts, ranks ? ranks : counts, parts) : 0;
    bool any_collected = false;
    for (size_t i = 0; i < smaller(part_count, UINT8_MAX); i++) {
        if (parts[i].count > FEW_ENOUGH || parts[i].low == parts[i].high)
            continue;
        if (hunt->repeats)
            parts[i].repeated = NEW(Repeated, parts[i].count);
        else
            parts[i].collected = NEW(double, parts[i].count);
        part_of[(parts[i].low - bins.low) >> bins.shift] = (uint8_t)(i + 1);
        any_collected = true;
    }
    if (ok && any_collected)
        ok = hunt->repeats ? collect_repeated(hunt, bins, part_of, parts)
                           : collect(&hunt->reader, bins, part_of, parts);
    for (size_t i = 0; i < part_count; i++) {
        ok = ok && finish_part(hunt, &parts[i]);
        free(parts[i].collected);
        free(parts[i].repeated);
    }
    free(ranks);
    free(counts);
    free(part_of);
    free(parts);
    return ok;
}

static int compare_ranks(const void *first, const void *second)
{
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

static double found_at(const Hunt *hunt, size_t rank)
{
    size_t place = 0;
    while (hunt->ranks[place] != rank)
        place++;
    return hunt->found[place];
}

static bool find_quantiles(const ValueSet *set, ValueReader *repeats, size_t total,
                           const Spool *spool, const double *shares, size_t count, double *out,
                           Error *error)
{
    size_t *ranks = NEW(size_t, 2 * count);
    for (size_t i = 0; i < count; i++) {
        ranks[2 * i] = ranks_for(total, shares[i]).lower;
        ranks[2 * i + 1] = ranks_for(total, shares[i]).upper;
    }
    qsort(ranks, 2 * count, sizeof *ranks, compare_ranks);
    Hunt hunt = {.repeats = repeats, .ranks = ranks, .found = NEW(double, 2 * count)};
    value_reader_init(&hunt.reader, set, spool, error);
    Bracket all = {.low = value_set_key_of(set, set->least),
                   .high = value_set_key_of(set, set->most),
                   .count = set->count,
                   .end = 2 * count};
    bool ok = hunt_within(&hunt, &all);
    for (size_t i = 0; i < count; i++) {
        RankPair pair = ranks_for(total, shares[i]);
        out[i] =
            interpolate(found_at(&hunt, pair.lower), found_at(&hunt, pair.upper), pair.fraction);
    }
    free(ranks);
    free(hunt.found);
    value_reader_free(&hunt.reader);
    return ok;
}

bool value_set_quantiles(const ValueSet *set, const Spool *spool, const double *shares,
                         size_t count, double *out, Error *error)
{
    return find_quantiles(set, NULL, set->count, spool, shares, count, out, error);
}

bool repeated_quantiles(const ValueSet *set, const ValueSet *repeats, size_t total,
                        const Spool *spool, const double *shares, size_t count, double *out,
                        Error *error)
{
    ValueReader reader;
    value_reader_init(&reader, repeats, spool, error);
    bool ok = find_quantiles(set, &reader, total, spool, shares, count, out, error);
    value_reader_free(&reader);
    return ok;
}
