// Each aliased column gives a direction in which the training rows have no extent. One random
// combination of them all serves as well as the list (Freivalds, 1977): a row that breaks any one
// passes only if its breaches happen to cancel to some ten digits.
#include "sums/aliases.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/spool.h"

static double column_length(const Sums *sums, size_t column)
{
    return sqrt(sums_product(sums, column, column).hi / sums_unit_weight(sums));
}

static AliasTest test_of_mixture(const RowLayout *layout, const Sums *sums, const Cholesky *kept,
                                 const size_t *aliased, size_t count)
{
    DoubleDouble *mixture = NEW(DoubleDouble, layout->columns);
    Random random = {0};
    for (size_t i = 0; i < count; i++) {
        double length = column_length(sums, aliased[i]);
        double share = i ? 1 + random_uniform(&random) : 1;
        // Scaled, so that a column of large numbers does not drown the others' breaches.
        mixture[aliased[i]] = dd(length > 0 && count > 1 ? share / length : share);
    }

    // The mixture of aliased columns, less its regression on the rest.
    DoubleDouble *moments = NEW(DoubleDouble, layout->columns),
                 *regression = NEW(DoubleDouble, layout->columns);
    triangle_multiply(sums_gram(sums), mixture, moments);
    cholesky_solve_exactly(kept, sums_gram(sums), NULL, moments, regression);
    AliasTest test = {.direction = NEW(double, layout->columns)};
    for (size_t j = 0; j < layout->columns; j++) {
        test.direction[j] = dd_subtract(mixture[j], regression[j]).hi + 0.0;
        test.tolerance += ALIAS_BREACH_ALLOWED * fabs(test.direction[j]) * column_length(sums, j);
    }
    free(mixture);
    free(moments);
    free(regression);
    return test;
}

// Each column's term, as the first of its columns: a factor is one term. The caller frees the list.
static size_t *terms_of_columns(const RowLayout *layout)
{
    size_t *terms = NEW(size_t, layout->columns);
    for (size_t j = 0; j < layout->dense; j++)
        terms[j] = j;
    for (const Factor *f = layout->factors; f < layout->factors + layout->factor_count; f++)
        for (size_t level = 0; level < f->levels; level++)
            terms[f->column[level]] = f->column[0];
    return terms;
}

// `own` tests the aliased columns of one term, of which `aliased` is the first.
static void add_links(AliasTest *test, const AliasTest *own, size_t aliased, const Sums *sums,
                      const size_t *terms, size_t columns)
{
    bool *is_linked = NEW(bool, columns);
    for (size_t j = 0; j < columns; j++) {
        if (terms[j] == terms[aliased] || is_linked[terms[j]] ||
            !(fabs(own->direction[j]) * column_length(sums, j) > own->tolerance))
            continue;
        is_linked[terms[j]] = true;
        APPEND(test->links, test->link_count, (AliasLink){aliased, j});
    }
    free(is_linked);
}

// The aliased columns of a term are neighbours in the list. Each such term costs a solution.
static void find_links(AliasTest *test, const RowLayout *layout, const Sums *sums,
                       const Cholesky *kept, const size_t *aliased, size_t count)
{
    enum { MOST_TERMS = 32 };
    size_t *terms = terms_of_columns(layout), starts[MOST_TERMS + 1], term_count = 0;
    for (size_t i = 0; i < count && term_count <= MOST_TERMS; i++)
        if (!i || terms[aliased[i]] != terms[aliased[i - 1]])
            starts[term_count++] = i;
    if (term_count > 1 && term_count <= MOST_TERMS) {
        starts[term_count] = count;
        for (size_t t = 0; t < term_count; t++) {
            const size_t *first = aliased + starts[t];
            AliasTest own = test_of_mixture(layout, sums, kept, first, starts[t + 1] - starts[t]);
            add_links(test, &own, *first, sums, terms, layout->columns);
            alias_test_free(&own);
        }
    }
    free(terms);
}

void alias_test_make(AliasTest *test, const RowLayout *layout, const Sums *sums,
                     const Cholesky *kept, const size_t *aliased, size_t count)
{
    *test = test_of_mixture(layout, sums, kept, aliased, count);
    find_links(test, layout, sums, kept, aliased, count);
}

void alias_test_free(AliasTest *test)
{
    free(test->direction);
    free(test->links);
    *test = (AliasTest){0};
}

size_t alias_test_blank(const AliasTest *test, const RowLayout *layout, const Rows *rows,
                        double *values, Buffer *scratch)
{
    if (!test->direction)
        return 0;
    double *breach = scratch_aligned(scratch, 2 * rows->stride * sizeof *breach);
    double *size = breach + rows->stride; // a row far out has a rounding of its own
    rows_combine(layout, rows, test->direction, NULL, true, breach);
    memset(size, 0, rows->stride * sizeof *size);
    rows_add_magnitudes(layout, rows, test->direction, size);
    size_t blanked = 0;
    for (size_t row = 0; row < rows->count; row++) {
        if (!isnan(values[row]) &&
            fabs(breach[row]) > test->tolerance + ALIAS_BREACH_ALLOWED * size[row]) {
            values[row] = NAN;
            blanked++;
        }
    }
    return blanked;
}
