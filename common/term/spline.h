// Natural cubic splines: cubic between their knots, and straight beyond the outer two.
//
// With K knots there are K - 1 columns. The first is x itself. Each of the others is the spline
// that is 1 at one inner knot and 0 at every other knot, so its coefficient is how far the curve
// stands from its chord there. With the bias, they span what R's ns() does.
#pragma once

#include "term/term.h"

enum {
    MOST_SPLINE_DEGREES = 64,
    FIRST_KNOT_ARGUMENT = 2, // in spline(x,DF,KNOTS...) and basis(x,J,KNOTS...)
};

// In powers of the distance along a piece, from 0 to 1.
typedef struct {
    double constant, linear, square, cube;
} Cubic;

// Zeroed, it is empty. Once made it is only read, by any number of threads.
typedef struct {
    double *knots;
    size_t knot_count;

    // Piece p lies before knot p, and the last one after all the knots.
    double *starts, *per_unit; // of each piece: distance = (x - start) * per_unit
    Cubic *cubics;             // for each column but the first, one for each piece
} Spline;

void spline_make(Spline *spline, const double *knots, size_t count);
void spline_of_term(Spline *spline, const Term *call); // of a spline(...) that has its knots
void spline_free(Spline *spline);

static inline size_t spline_columns(const Spline *spline)
{
    return spline->knot_count - 1;
}

// One column, counted from 0.
void spline_column(const Spline *spline, size_t column, const double *x, double *out, size_t rows);

// All the columns after the first, which is `x`: each `stride` doubles after the one before.
void spline_expand(const Spline *spline, double *x, size_t stride, size_t rows);

// basis(x,J,KNOTS...) for a column of spline(x,DF,KNOTS...). The caller frees it.
Term *spline_column_term(const Term *call, size_t column);
