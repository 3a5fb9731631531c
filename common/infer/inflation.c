// With V the slopes' covariance, 1 a term and 2 the rest, the factor is det(V11) det(V22) / det(V).
// That is det(V11) det(inverse(V)11), so one factoring of V serves every term.
#include "infer/inflation.h"

#include "base/memory.h"
#include "sums/gram.h"

// Of the block that `places` lists; NaN if that is singular.
static double log_determinant(const Triangle *a, const size_t *places, size_t count)
{
    Cholesky factor = {0};
    cholesky_factor(&factor, a, NULL, places, count);
    double result = factor.rank == count ? factor.log_determinant : NAN;
    cholesky_free(&factor);
    return result;
}

// inverse(V)11 is the sum of products of those columns of inverse(L).
static void find_precision(const Cholesky *factor, size_t first, size_t size, Triangle *precision)
{
    size_t rows = round_up(factor->count - first, SPREAD_GROUP);
    double *columns = NEW(double, (size * rows));
    for (size_t i = first; i < factor->count; i++)
        for (size_t j = 0; j < size; j++)
            columns[j * rows + i - first] = skyline_at(factor->inverse, i, first + j).hi;
    Buffer scratch = {0};
    gram_add_matrix(precision, &(Matrix){columns, rows, size, rows}, NULL, true, &scratch);
    buffer_free(&scratch);
    free(columns);
}

double *variance_inflations(const CovarianceRoot *root, const size_t *numbers, const size_t *sizes,
                            size_t terms)
{
    size_t count = 0;
    for (size_t term = 0; term < terms; term++)
        count += sizes[term];
    size_t *places = NEW(size_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] = i;
    Triangle covariance = {0};
    root_covariance(root, numbers, count, &covariance);
    Cholesky factor = {0};
    cholesky_factor(&factor, &covariance, NULL, places, count);

    double *inflations = NEW(double, terms);
    size_t first = 0;
    for (size_t term = 0; term < terms; term++) {
        size_t size = sizes[term];
        inflations[term] = NAN;
        if (size && factor.rank == count) {
            Triangle precision = {0};
            find_precision(&factor, first, size, &precision);
            inflations[term] = exp(log_determinant(&covariance, places + first, size) +
                                   log_determinant(&precision, places, size));
            triangle_free(&precision);
        }
        first += size;
    }
    cholesky_free(&factor);
    triangle_free(&covariance);
    free(places);
    return inflations;
}
