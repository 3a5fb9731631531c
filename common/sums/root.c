#include "sums/root.h"

#include "base/memory.h"
#include "base/spool.h"
#include "sums/gram.h"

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
    // A row of the inverse with nothing but its diagonal needs no place that others share.
    size_t places = 0;
    for (size_t i = 0; i < factor->count; i++)
        if (factor->inverse[i].first < i)
            places++;
    root_init(root, coefficients, places);

    size_t place = 0;
    for (size_t i = 0; i < factor->count; i++) {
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
                      const Triangle *meat)
{
    Cholesky factor = {0};
    cholesky_factor(&factor, meat, NULL, bread->index, bread->count);
    root_init(root, coefficients, factor.rank);
    DoubleDouble *column = NEW(DoubleDouble, coefficients);
    size_t place = 0;
    for (size_t j = 0; j < factor.count; j++) {
        if (!factor.kept[j])
            continue;
        for (size_t i = 0; i < factor.count; i++)
            column[factor.index[i]] = skyline_at(factor.lower, i, j);
        cholesky_solve(bread, column, column);
        for (size_t i = 0; i < factor.count; i++)
            root->shared[factor.index[i] * root->width + place] = column[factor.index[i]].hi;
        place++;
    }
    free(column);
    cholesky_free(&factor);
}

void sandwich_product(Triangle *product, size_t coefficients, const Cholesky *bread,
                      const Triangle *meat)
{
    triangle_clear(product, coefficients);
    DoubleDouble *column = NEW(DoubleDouble, 2 * coefficients), *result = column + coefficients;
    for (size_t j = 0; j < bread->count; j++) {
        memset(column, 0, coefficients * sizeof *column);
        column[bread->index[j]] = dd(1);
        cholesky_solve(bread, column, column);
        triangle_multiply(meat, column, result);
        cholesky_solve(bread, result, result);
        for (size_t i = 0; i <= j; i++)
            *triangle_at(product, bread->index[i], bread->index[j]) = result[bread->index[i]];
    }
    free(column);
}

bool root_of_matrix(CovarianceRoot *root, size_t size, const Triangle *matrix,
                    const size_t *numbers, const size_t *places, size_t count)
{
    Cholesky factor = {0};
    cholesky_factor(&factor, matrix, NULL, numbers, count);
    root_init(root, size, count);
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++)
            root->shared[places[i] * root->width + j] = skyline_at(factor.lower, i, j).hi;
        double variance = triangle_at(matrix, numbers[i], numbers[i])->hi;
        is_whole = is_whole &&
                   fabs(pow(root_standard_error(root, places[i]), 2) - variance) <= 1e-9 * variance;
    }
    cholesky_free(&factor);
    if (!is_whole)
        root_free(root);
    return is_whole;
}

double root_standard_error(const CovarianceRoot *root, size_t coefficient)
{
    const double *vector = root->shared + coefficient * root->width;
    long double squares = (long double)root->alone[coefficient] * root->alone[coefficient];
    for (size_t place = 0; place < root->width; place++)
        squares += (long double)vector[place] * vector[place];
    return (double)sqrtl(squares);
}

void root_covariance(const CovarianceRoot *root, const size_t *numbers, size_t count,
                     Triangle *covariance)
{
    double *vectors = NEW(double, (count * root->width));
    for (size_t i = 0; i < count; i++)
        memcpy(vectors + i * root->width, root->shared + numbers[i] * root->width,
               root->width * sizeof *vectors);
    Buffer scratch = {0};
    gram_add_matrix(covariance, &(Matrix){vectors, root->width, count, root->width}, NULL, true,
                    &scratch);
    for (size_t i = 0; i < count; i++) {
        double alone = root->alone[numbers[i]];
        dd_accumulate(triangle_at(covariance, i, i), dd_product(alone, alone));
    }
    buffer_free(&scratch);
    free(vectors);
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
    if (a->fixed != b->fixed)
        return a->fixed < b->fixed ? -1 : 1;
    return 0;
}

static void add_lone_entries(const CovarianceRoot *root, const SpreadPart *part, size_t rows,
                             double *out)
{
    if (!part->which && root->alone[part->fixed] == 0)
        return;
    for (size_t row = 0; row < rows; row++) {
        size_t column = part->which ? part->which[row] : part->fixed;
        double entry = root->alone[column] * part->values[row];
        out[row] += entry * entry;
    }
}

void root_variances(const CovarianceRoot *root, const RowLayout *layout, const Rows *rows,
                    double *out, Buffer *scratch)
{
    size_t numbers = layout_numbers(layout), count = numbers + layout->factor_count;
    SpreadPart *parts = scratch_aligned(
        scratch, count * sizeof *parts + layout->factor_count * rows->count * sizeof(uint32_t));
    uint32_t *which = (uint32_t *)(parts + count);
    for (size_t j = 0; j < numbers; j++)
        parts[j] = (SpreadPart){rows_column(rows, j), NULL, (uint32_t)j, leading_zeros(root, j)};
    for (size_t f = 0; f < layout->factor_count; f++, which += rows->count) {
        const Factor *factor = &layout->factors[f];
        const int32_t *codes = rows_codes(rows, factor->category);
        for (size_t row = 0; row < rows->count; row++)
            which[row] = codes[row] < 0 ? BIAS_COLUMN : factor->column[codes[row]];
        parts[numbers + f] =
            (SpreadPart){rows_column(rows, factor->partner), which, (uint32_t)(numbers + f), 0};
    }
    qsort(parts, count, sizeof *parts, compare_parts);
    kernels->spread(root->shared, root->width, parts, count, rows->count, out);
    for (size_t i = 0; i < count; i++)
        add_lone_entries(root, &parts[i], rows->count, out);
}
