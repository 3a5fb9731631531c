// Each block is summed about its own means, and blocks are merged by the update of Chan, Golub and
// LeVeque (1979), so a large offset costs no digits.
#include "pairs.h"

#include "base/memory.h"
#include "base/spool.h"
#include "kernel/dot.h"
#include "kernel/kernel.h"

// Values less their mean, padded with zeros.
typedef struct {
    double *values;
    DoubleDouble mean;
    double squares; // NaN if a value is missing
} Centred;

// About the first value first, so that a constant comes to exactly 0.
static Centred centre(double *out, const double *values, size_t rows, const double *ones)
{
    const double origin = values[0];
    for (size_t i = 0; i < rows; i++)
        out[i] = values[i] - origin;
    for (size_t i = rows; i < round_up(rows, ROW_GROUP); i++)
        out[i] = 0;
    double shift = padded_dot(out, ones, rows) / (double)rows;
    for (size_t i = 0; i < rows; i++)
        out[i] -= shift;
    return (Centred){out, dd_sum(origin, shift), padded_dot(out, out, rows)};
}

static PairMoments moments_of(const Centred *a, const Centred *b, size_t rows)
{
    return (PairMoments){(double)rows,
                         {a->mean, b->mean},
                         {a->squares, b->squares},
                         padded_dot(a->values, b->values, rows)};
}

// `room` holds two padded columns.
static PairMoments moments_with_gaps(const double *a, const double *b, size_t rows,
                                     const double *ones, double *room)
{
    double *kept_a = room, *kept_b = room + round_up(rows, ROW_GROUP);
    size_t kept = 0;
    for (size_t i = 0; i < rows; i++) {
        kept_a[kept] = a[i];
        kept_b[kept] = b[i];
        kept += isunordered(a[i], b[i]) ? 0 : 1;
    }
    if (!kept)
        return (PairMoments){0};
    Centred centred_a = centre(kept_a, kept_a, kept, ones),
            centred_b = centre(kept_b, kept_b, kept, ones);
    return moments_of(&centred_a, &centred_b, kept);
}

void pairs_of_columns(PairMoments *pairs, const double *const *columns, size_t count, size_t rows,
                      Buffer *scratch)
{
    // The scratch holds padded columns: each one centred, then ones, then two for a pair with gaps.
    const size_t padded = round_up(rows, ROW_GROUP);
    double *room = scratch_aligned(scratch, (count + 3) * padded * sizeof *room);
    double *ones = room + count * padded;
    for (size_t i = 0; i < padded; i++)
        ones[i] = 1;
    Centred *centred = NEW(Centred, count);
    for (size_t j = 0; j < count; j++)
        centred[j] = centre(room + j * padded, columns[j], rows, ones);
    for (size_t j = 0; j < count; j++) {
        for (size_t k = 0; k <= j; k++) {
            if (isnan(centred[j].squares) || isnan(centred[k].squares))
                pairs[pair_index(j, k)] =
                    moments_with_gaps(columns[j], columns[k], rows, ones, ones + padded);
            else
                pairs[pair_index(j, k)] = moments_of(&centred[j], &centred[k], rows);
        }
    }
    free(centred);
}

static void merge_pair(PairMoments *total, const PairMoments *part)
{
    if (total->count == 0) {
        *total = *part;
        return;
    }
    double share = part->count / (total->count + part->count), weight = total->count * share,
           gap[2];
    for (size_t side = 0; side < 2; side++) {
        gap[side] = dd_subtract(part->mean[side], total->mean[side]).hi;
        dd_accumulate(&total->mean[side], dd(gap[side] * share));
        total->squares[side] += part->squares[side] + gap[side] * gap[side] * weight;
    }
    total->products += part->products + gap[0] * gap[1] * weight;
    total->count += part->count;
}

void pairs_merge(PairMoments *total, const PairMoments *part, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (part[i].count > 0)
            merge_pair(&total[i], &part[i]);
}

double pair_correlation(const PairMoments *pair)
{
    if (!isnormal(pair->squares[0]) || !isnormal(pair->squares[1]))
        return NAN;
    // As ratios, so that nothing overflows and a column with itself gives exactly 1.
    double slope = pair->products / pair->squares[0];
    double correlation = slope * (sqrt(pair->squares[0]) / sqrt(pair->squares[1]));
    return fmax(-1, fmin(1, correlation));
}
