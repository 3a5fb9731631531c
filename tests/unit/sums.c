// The sums of products against the same sums done one term at a time in double-double.
#include "sums/shifted.h"
#include "table.h"

static double value_at(const Made *made, size_t row, size_t column)
{
    if (column < made->layout.dense)
        return rows_column(&made->rows, column)[row];
    size_t level = (column - made->layout.dense) % LEVELS,
           partner = (column - made->layout.dense) / LEVELS;
    return (size_t)made->rows.codes[row] == level ? rows_column(&made->rows, partner)[row] : 0;
}

static DoubleDouble slow_sum(const Made *made, size_t i, size_t j)
{
    DoubleDouble sum = dd(0);
    for (size_t row = 0; row < made->rows.count; row++)
        dd_accumulate(&sum, dd_multiply(dd_product(value_at(made, row, i), value_at(made, row, j)),
                                        dd(made->rows.weight[row])));
    return sum;
}

static void check_gram(const Made *made, const Triangle *gram, double tolerance)
{
    for (size_t i = 0; i < made->layout.columns; i++) {
        for (size_t j = 0; j <= i; j++) {
            double error = dd_subtract(*triangle_at(gram, i, j), slow_sum(made, i, j)).hi;
            CHECK(fabs(error) <=
                      tolerance * sqrt(triangle_at(gram, i, i)->hi * triangle_at(gram, j, j)->hi),
                  "cell %zu, %zu of %zu rows is off by %g", i, j, made->rows.count, error);
        }
    }
}

static void check_exact(Random *random)
{
    Made made;
    Sums part = {0}, total = {0};
    Buffer scratch = {0};
    make_rows(&made, random, 1 + below(random, 700), 1 + below(random, 9), 0, below(random, 2));
    for (size_t j = 1; j < made.layout.dense; j++) {
        double scale = below(random, 5) ? pow(10, 6 * deviate(random)) : 0,
               offset = below(random, 3) ? 0.1 : 1.8e9;
        for (size_t row = 0; row < made.rows.count; row++)
            rows_column(&made.rows, j)[row] = offset + scale * rows_column(&made.rows, j)[row];
    }
    if (below(random, 2))
        made.rows.weight = rows_column(&made.rows, BIAS_COLUMN);
    sums_begin(&part, &made.layout, &made.rows, &scratch);
    sums_finish(&total, &part, &made.layout, &made.rows, &scratch);
    check_gram(&made, &total.gram, 1e-28);
    sums_free(&part);
    sums_free(&total);
    buffer_free(&scratch);
    buffer_free(&made.memory);
}

// Offsets must cost the plain sums nothing, and a column that others explain must turn them down.
static void check_shifted(Random *random, bool collinear)
{
    Made made;
    Triangle gram = {0};
    Buffer scratch = {0};
    make_rows(&made, random, 333, 100, 0, false);
    for (size_t row = 0; row < made.rows.count; row++) {
        for (size_t j = 1; j < made.layout.dense; j++)
            rows_column(&made.rows, j)[row] += 1e6;
        if (collinear)
            rows_column(&made.rows, 50)[row] =
                rows_column(&made.rows, 3)[row] + 0.01 * deviate(random);
    }
    triangle_clear(&gram, made.layout.dense);
    Buffer tiles = {0};
    ShiftedRows shifted = {&tiles};
    shifted_rows_add(&shifted, &made.layout, &made.rows);
    CHECK(shifted_rows_sum(&shifted, &made.layout, &gram) == !collinear, "the verdict");
    buffer_free(&tiles);
    if (!collinear)
        check_gram(&made, &gram, 1e-15);
    Sums fast = {.gram = gram};
    for (size_t j = 1; !collinear && j < made.layout.dense; j++) {
        DoubleDouble total = slow_sum(&made, j, BIAS_COLUMN),
                     mean = dd_divide(total, slow_sum(&made, BIAS_COLUMN, BIAS_COLUMN));
        double centred = dd_subtract(slow_sum(&made, j, j), dd_multiply(mean, total)).hi;
        CHECK(fabs(sums_centred(&fast, j, j).hi / centred - 1) < 1e-14, "column %zu", j);
    }
    triangle_free(&gram);
    buffer_free(&scratch);
    buffer_free(&made.memory);
}

int main(void)
{
    Random random = {4};
    for (int round = 0; round < 150; round++)
        check_exact(&random);
    check_shifted(&random, false);
    check_shifted(&random, true);
    return 0;
}
