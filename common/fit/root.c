#include "fit/root.h"

#include "base/memory.h"
#include "base/spool.h"

void root_init(CovarianceRoot *root, size_t coefficients, size_t places)
{
    root_free(root);
    root->width = round_up(places, SPREAD_GROUP);
    root->alone = NEW(double, coefficients);
    root->shared = NEW(double, coefficients * root->width);
}

void root_free(CovarianceRoot *root)
{
    free(root->alone);
    free(root->shared);
    *root = (CovarianceRoot){0};
}

void root_of_inverse(CovarianceRoot *root, size_t coefficients, const Cholesky *factor,
                     double scale)
{
    size_t places = 0;
    for (size_t i = 0; i < factor->count; i++)
        places += factor->inverse[i].first < i;
    root_init(root, coefficients, places);
    for (size_t i = 0, place = 0; i < factor->count; i++) {
        const SkylineRow *row = &factor->inverse[i];
        if (row->first == i) {
            root->alone[factor->index[i]] = scale * row->cells[0].hi;
            continue;
        }
        for (size_t j = row->first; j <= i; j++)
            root->shared[factor->index[j] * root->width + place] =
                scale * row->cells[j - row->first].hi;
        place++;
    }
}

void root_of_sandwich(CovarianceRoot *root, size_t coefficients, const Cholesky *bread,
                      const Cholesky *meat, double scale)
{
    root_init(root, coefficients, meat->rank);
    Wide *column = NEW(Wide, coefficients);
    for (size_t j = 0, place = 0; j < meat->count; j++) {
        if (!meat->kept[j])
            continue;
        for (size_t i = 0; i < meat->count; i++)
            column[meat->index[i]] = skyline_at(meat->lower, i, j);
        cholesky_solve(bread, column, column);
        for (size_t i = 0; i < meat->count; i++)
            root->shared[meat->index[i] * root->width + place] = scale * column[meat->index[i]].hi;
        place++;
    }
    free(column);
}

double root_standard_error(const CovarianceRoot *root, size_t coefficient)
{
    const double *vector = root->shared + coefficient * root->width;
    long double squares = (long double)root->alone[coefficient] * root->alone[coefficient];
    for (size_t place = 0; place < root->width; place++)
        squares += (long double)vector[place] * vector[place];
    return (double)sqrtl(squares);
}

static size_t leading_zeros(const CovarianceRoot *root, size_t coefficient)
{
    size_t count = 0;
    while (count < root->width && root->shared[coefficient * root->width + count] == 0)
        count++;
    return count;
}

static int compare_parts(const void *first, const void *second)
{
    const SpreadPart *a = first, *b = second;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->fixed > b->fixed) - (a->fixed < b->fixed);
}

void root_variances(const CovarianceRoot *root, const Shape *shape, const Rows *rows, double *out,
                    Buffer *scratch)
{
    size_t numbers = shape_numbers(shape), count = numbers + shape->factor_count;
    SpreadPart *parts = scratch_aligned(
        scratch, count * sizeof *parts + shape->factor_count * rows->count * sizeof(uint32_t));
    uint32_t *which = (uint32_t *)(parts + count);
    for (size_t j = 0; j < numbers; j++)
        parts[j] = (SpreadPart){rows_column(rows, j), NULL, (uint32_t)j, leading_zeros(root, j)};
    for (size_t f = 0; f < shape->factor_count; f++, which += rows->count) {
        const Factor *factor = &shape->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        for (size_t row = 0; row < rows->count; row++)
            which[row] = codes[row] < 0 ? BIAS_COLUMN : factor->column[codes[row]];
        parts[numbers + f] =
            (SpreadPart){rows_column(rows, factor->partner), which, (uint32_t)(numbers + f), 0};
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    kernels->spread(root->shared, root->width, parts, count, rows->count, out);
    for (const SpreadPart *part = parts; part < parts + count; part++) {
        for (size_t row = 0; (part->which || root->alone[part->fixed] != 0) && row < rows->count;
             row++) {
            double entry =
                root->alone[part->which ? part->which[row] : part->fixed] * part->values[row];
            out[row] += entry * entry;
        }
    }
}
