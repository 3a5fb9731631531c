// A spline's second derivatives at the knots solve a tridiagonal system, and are 0 at the outer two
// (de Boor, "A practical guide to splines", 1978, chapter IV).
#include "term/spline.h"

#include <stdint.h>

#include "base/memory.h"

// Of the spline with those values at the knots. `gaps` are between the knots.
static void find_second_derivatives(const double *gaps, const double *values, size_t count,
                                    double *second)
{
    double *pivots = NEW(double, count);
    memset(second, 0, count * sizeof *second);
    for (size_t k = 1; k + 1 < count; k++) {
        pivots[k] = 2 * (gaps[k - 1] + gaps[k]);
        second[k] =
            6 * ((values[k + 1] - values[k]) / gaps[k] - (values[k] - values[k - 1]) / gaps[k - 1]);
        if (k > 1) {
            double factor = gaps[k - 1] / pivots[k - 1];
            pivots[k] -= factor * gaps[k - 1];
            second[k] -= factor * second[k - 1];
        }
    }
    for (size_t k = count - 2; k >= 1; k--)
        second[k] = (second[k] - gaps[k] * second[k + 1]) / pivots[k];
    free(pivots);
}

// The outer pieces have the lengths of their neighbours, and go on at those neighbours' slopes.
static void find_cubics(const double *gaps, size_t count, size_t knot, Cubic *cubics)
{
    double *values = NEW(double, count), *second = NEW(double, count);
    values[knot] = 1;
    find_second_derivatives(gaps, values, count, second);
    for (size_t k = 0; k + 1 < count; k++) {
        double left = second[k] * gaps[k] * gaps[k], right = second[k + 1] * gaps[k] * gaps[k];
        cubics[k + 1] = (Cubic){values[k], values[k + 1] - values[k] - (2 * left + right) / 6,
                                left / 2, (right - left) / 6};
    }
    const Cubic *last = &cubics[count - 1];
    cubics[0] = (Cubic){.linear = cubics[1].linear};
    cubics[count] = (Cubic){.linear = last->linear + 2 * last->square + 3 * last->cube};
    free(values);
    free(second);
}

void spline_make(Spline *spline, const double *knots, size_t count)
{
    size_t pieces = count + 1;
    *spline = (Spline){.knots = COPY_OF(knots, count),
                       .knot_count = count,
                       .starts = NEW(double, pieces),
                       .per_unit = NEW(double, pieces),
                       .cubics = NEW(Cubic, (count - 2) * pieces)};
    for (size_t piece = 0; piece < pieces; piece++) {
        size_t gap = smaller(larger(piece, 1) - 1, count - 2);
        spline->starts[piece] = knots[larger(piece, 1) - 1];
        spline->per_unit[piece] = 1 / (knots[gap + 1] - knots[gap]);
    }
    // As shares of the whole span, so that their cubes cannot overflow.
    double *gaps = NEW(double, count);
    for (size_t k = 0; k + 1 < count; k++)
        gaps[k] = (knots[k + 1] - knots[k]) / (knots[count - 1] - knots[0]);
    for (size_t knot = 1; knot + 1 < count; knot++)
        find_cubics(gaps, count, knot, spline->cubics + (knot - 1) * pieces);
    free(gaps);
}

void spline_of_term(Spline *spline, const Term *call)
{
    size_t count = call->count - FIRST_KNOT_ARGUMENT;
    double *knots = NEW(double, count);
    for (size_t k = 0; k < count; k++)
        term_is_constant(call->arguments[FIRST_KNOT_ARGUMENT + k], &knots[k]);
    spline_make(spline, knots, count);
    free(knots);
}

void spline_free(Spline *spline)
{
    free(spline->knots);
    free(spline->starts);
    free(spline->per_unit);
    free(spline->cubics);
    *spline = (Spline){0};
}

enum { TILE = 256 }; // rows whose pieces are found together

typedef struct {
    uint8_t piece[TILE];
    double distance[TILE];
} Places;

// Counting the knots that are passed has no branch to mispredict.
static void find_places(const Spline *spline, const double *x, size_t rows, Places *places)
{
    for (size_t row = 0; row < rows; row++) {
        unsigned piece = 0;
        for (size_t k = 0; k < spline->knot_count; k++)
            piece += x[row] >= spline->knots[k] ? 1 : 0;
        places->piece[row] = (uint8_t)piece;
        places->distance[row] = (x[row] - spline->starts[piece]) * spline->per_unit[piece];
    }
}

static void evaluate(const Spline *spline, size_t column, const Places *places, double *out,
                     size_t rows)
{
    const Cubic *cubics = spline->cubics + (column - 1) * (spline->knot_count + 1);
    for (size_t row = 0; row < rows; row++) {
        const Cubic *cubic = &cubics[places->piece[row]];
        double t = places->distance[row];
        out[row] = cubic->constant + t * (cubic->linear + t * (cubic->square + t * cubic->cube));
    }
}

void spline_column(const Spline *spline, size_t column, const double *x, double *out, size_t rows)
{
    if (column == 0) {
        memcpy(out, x, rows * sizeof *out);
        return;
    }
    Places places;
    for (size_t first = 0; first < rows; first += TILE) {
        size_t count = smaller(TILE, rows - first);
        find_places(spline, x + first, count, &places);
        evaluate(spline, column, &places, out + first, count);
    }
}

void spline_expand(const Spline *spline, double *x, size_t stride, size_t rows)
{
    Places places;
    for (size_t first = 0; first < rows; first += TILE) {
        size_t count = smaller(TILE, rows - first);
        find_places(spline, x + first, count, &places);
        for (size_t column = 1; column < spline_columns(spline); column++)
            evaluate(spline, column, &places, x + column * stride + first, count);
    }
}

Term *spline_column_term(const Term *call, size_t column)
{
    Term *basis = term_call("basis", term_copy(call->arguments[0]));
    term_add_argument(basis, term_number((double)column + 1));
    for (size_t i = FIRST_KNOT_ARGUMENT; i < call->count; i++)
        term_add_argument(basis, term_copy(call->arguments[i]));
    return basis;
}
