// Sums of products, X'WX.
//
// The exact form starts each accumulator s at an offset of four times the largest sum that the
// tile could reach. Then t = fma(a, b, s) stays within a factor of two of s, so s - t is exact,
// and fma(a, b, s - t) is what the rounding lost. That is about 29 digits for four operations
// a product (compare Rump, "Ultimately fast accurate summation", 2009).
#include "base/memory.h"
#include "kernel/variant/lanes.h"

enum {
    PANEL = 96, // the columns of one tile that stay in the second-level cache

    // The cells that are summed together: as many as the registers hold.
    EXACT_SIDE = 2,
    PLAIN_HEIGHT = HAS_AVX512 ? 4 : 3,
    TALLEST = HAS_AVX512 ? 6 : 3, // for large matrices, where the waste at the edges is small
    PLAIN_WIDTH = 4,
};

typedef struct {
    Matrix left, right;
    const double *norms; // of the columns, so that |left_i . right_j| <= norms[i] * norms[j]
    DoubleDouble *triangle;
} Tile;

// Past the last column, the work is done again and thrown away.
INLINE const double *column_of(const Matrix *x, size_t column)
{
    return x->values + smaller(column, x->columns - 1) * x->stride;
}

INLINE DoubleDouble *cell_of(const Tile *tile, size_t i, size_t j)
{
    return i < tile->left.columns && j <= i ? tile->triangle + i * (i + 1) / 2 + j : NULL;
}

INLINE void add_exactly(const Tile *tile, size_t i, size_t j)
{
    const size_t last = tile->left.columns - 1;
    const double *a[2] = {column_of(&tile->left, i), column_of(&tile->left, i + 1)};
    const double *b[2] = {column_of(&tile->right, j), column_of(&tile->right, j + 1)};
    Lanes offset[4], high[4] = {0}, low[4] = {0};
    UNROLLED for (size_t k = 0; k < 4; k++) offset[k] =
        all(4 * tile->norms[smaller(i + k / 2, last)] * tile->norms[smaller(j + k % 2, last)]);
    UNROLLED for (size_t part = 0; part < PARTS; part++)
    {
        Lanes sum[4] = {offset[0], offset[1], offset[2], offset[3]}, lost[4] = {0};
        _Pragma("GCC unroll 2") for (size_t row = part * LANES; row < tile->left.rows;
                                     row += ROW_GROUP)
        {
            Lanes x[2] = {load(a[0] + row), load(a[1] + row)};
            Lanes y[2] = {load(b[0] + row), load(b[1] + row)};
            UNROLLED for (size_t k = 0; k < 4; k++)
            {
                Lanes next = fused(x[k / 2], y[k % 2], sum[k]);
                lost[k] += fused(x[k / 2], y[k % 2], sum[k] - next);
                sum[k] = next;
            }
        }
        UNROLLED for (size_t k = 0; k < 4; k++)
        {
            high[k] += sum[k] - offset[k];
            low[k] += lost[k];
        }
    }
    Four highs = four_totals(high), lows = four_totals(low);
    UNROLLED for (size_t k = 0; k < 4; k++)
    {
        DoubleDouble *cell = cell_of(tile, i + k / 2, j + k % 2);
        if (cell)
            dd_accumulate(cell, (DoubleDouble){highs[k], lows[k]});
    }
}

// Into the low words, which suits both a correction and a sum that has no other part.
INLINE void add_to_low_words(const Tile *tile, size_t i, size_t j, Four sums)
{
    if (i >= tile->left.columns)
        return;
    DoubleDouble *cells = tile->triangle + i * (i + 1) / 2 + j;
    UNROLLED for (size_t l = 0; l < PLAIN_WIDTH; l++)
    {
        if (j + l <= i)
            cells[l].lo += sums[l];
    }
}

// Of `height` columns of the left from i, each with PLAIN_WIDTH of the right from j.
INLINE void find_products(const Matrix *left, const Matrix *right, size_t i, size_t j,
                          size_t height, Four *out)
{
    const double *a[TALLEST], *b[PLAIN_WIDTH];
    Lanes sums[TALLEST][PLAIN_WIDTH];
    UNROLLED for (size_t k = 0; k < height; k++) a[k] = column_of(left, i + k);
    UNROLLED for (size_t l = 0; l < PLAIN_WIDTH; l++) b[l] = column_of(right, j + l);
    UNROLLED for (size_t part = 0; part < PARTS; part++)
    {
        Lanes sum[TALLEST][PLAIN_WIDTH] = {0};
        for (size_t row = part * LANES; row < left->rows; row += ROW_GROUP) {
            Lanes x[TALLEST];
            UNROLLED for (size_t k = 0; k < height; k++) x[k] = load(a[k] + row);
            UNROLLED for (size_t l = 0; l < PLAIN_WIDTH; l++)
            {
                Lanes y = load(b[l] + row);
                UNROLLED for (size_t k = 0; k < height; k++) sum[k][l] = fused(x[k], y, sum[k][l]);
            }
        }
        UNROLLED for (size_t k = 0; k < height; k++)
        {
            UNROLLED for (size_t l = 0; l < PLAIN_WIDTH; l++) sums[k][l] =
                part ? sums[k][l] + sum[k][l] : sum[k][l];
        }
    }
    UNROLLED for (size_t k = 0; k < height; k++) out[k] = four_totals(sums[k]);
}

INLINE void add_plainly(const Tile *tile, size_t i, size_t j)
{
    Four sums[PLAIN_HEIGHT];
    find_products(&tile->left, &tile->right, i, j, PLAIN_HEIGHT, sums);
    UNROLLED for (size_t k = 0; k < PLAIN_HEIGHT; k++) add_to_low_words(tile, i + k, j, sums[k]);
}

INLINE void add_four(Four sums, size_t count, double *cells)
{
    if (count < PLAIN_WIDTH) {
        for (size_t l = 0; l < count; l++)
            cells[l] += sums[l];
        return;
    }
    Four before;
    memcpy(&before, cells, sizeof before);
    sums += before;
    memcpy(cells, &sums, sizeof sums);
}

// The left's columns stay in the first-level cache, while a panel of the right's goes by.
void VARIANT(products)(const Matrix *left, const Matrix *right, double factor, double *out,
                       size_t stride)
{
    for (size_t panel = 0; panel < right->columns; panel += PANEL) {
        for (size_t i = 0; i < left->columns; i += TALLEST) {
            for (size_t j = panel; j < smaller(panel + PANEL, right->columns); j += PLAIN_WIDTH) {
                Four sums[TALLEST];
                find_products(left, right, i, j, TALLEST, sums);
                UNROLLED for (size_t k = 0; k < TALLEST; k++)
                {
                    if (i + k < left->columns)
                        add_four(factor * sums[k], right->columns - j, out + (i + k) * stride + j);
                }
            }
        }
    }
}

static void add_tile(const Tile *tile, bool exact)
{
    size_t columns = tile->left.columns;
    size_t height = exact ? EXACT_SIDE : PLAIN_HEIGHT, width = exact ? EXACT_SIDE : PLAIN_WIDTH;
    for (size_t panel = 0; panel < columns; panel += PANEL) {
        for (size_t i = panel; i < columns; i += height) {
            for (size_t j = panel; j < smaller(smaller(i + height, columns), panel + PANEL);
                 j += width) {
                if (exact)
                    add_exactly(tile, i, j);
                else
                    add_plainly(tile, i, j);
            }
        }
    }
}

static void find_norms(const Tile *tile, double *norms)
{
    for (size_t j = 0; j < tile->left.columns; j++) {
        const double *a = column_of(&tile->left, j), *b = column_of(&tile->right, j);
        Lanes sums[PARTS] = {0};
        for (size_t row = 0; row < tile->left.rows; row += ROW_GROUP) {
            UNROLLED for (size_t part = 0; part < PARTS; part++) sums[part] +=
                magnitude(load(a + row + part * LANES) * load(b + row + part * LANES));
        }
        norms[j] = sqrt(total_of_parts(sums));
    }
}

static void weigh(const Matrix *x, const double *weight, double *high, double *low)
{
    for (size_t j = 0; j < x->columns; j++) {
        const double *column = x->values + j * x->stride;
        for (size_t row = 0, rows = x->rows; row < rows; row += LANES) {
            DoubleDoubleLanes product = exact_product(load(weight + row), load(column + row));
            store(high + j * GRAM_TILE + row, product.hi);
            if (low)
                store(low + j * GRAM_TILE + row, product.lo);
        }
    }
}

void VARIANT(gram)(const Matrix *x, const double *weight, bool exact, DoubleDouble *triangle,
                   double *norms, double *scratch)
{
    for (size_t first = 0; first < x->rows; first += GRAM_TILE) {
        size_t rows = round_up(smaller(GRAM_TILE, x->rows - first), ROW_GROUP);
        Matrix part = {x->values + first, x->stride, x->columns, rows};
        Tile tile = {part, part, norms, triangle};
        if (weight) {
            double *low = exact ? scratch + x->columns * GRAM_TILE : NULL;
            weigh(&part, weight + first, scratch, low);
            tile.left = (Matrix){low, GRAM_TILE, x->columns, rows};
            if (low)
                add_tile(&tile, false);
            tile.left.values = scratch;
        }
        if (exact)
            find_norms(&tile, norms);
        add_tile(&tile, exact);
    }
}
