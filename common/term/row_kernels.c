#include "term/functions.h"

#include <math.h>

#include "base/memory.h"
#include "number/date.h"
#include "term/spline.h"

// Defines a kernel from an expression in the number x.
#define OF_ONE(name, expression)                                                                   \
    void name(const double *const *arguments, size_t count, double *out, size_t rows)              \
    {                                                                                              \
        (void)count;                                                                               \
        const double *first = arguments[0];                                                        \
        for (size_t row = 0; row < rows; row++) {                                                  \
            const double x = first[row];                                                           \
            out[row] = isnan(x) ? NAN : (double)(expression);                                      \
        }                                                                                          \
    }

// Likewise, in the numbers x and y.
#define OF_TWO(name, expression)                                                                   \
    void name(const double *const *arguments, size_t count, double *out, size_t rows)              \
    {                                                                                              \
        (void)count;                                                                               \
        const double *first = arguments[0], *second = arguments[1];                                \
        for (size_t row = 0; row < rows; row++) {                                                  \
            const double x = first[row], y = second[row];                                          \
            out[row] = isunordered(x, y) ? NAN : (double)(expression);                             \
        }                                                                                          \
    }

OF_TWO(row_or, x != 0 || y != 0)
OF_TWO(row_and, x != 0 && y != 0)
OF_ONE(row_not, x == 0)
OF_TWO(row_less, x < y)
OF_TWO(row_at_most, x <= y)
OF_TWO(row_greater, x > y)
OF_TWO(row_at_least, x >= y)
OF_TWO(row_equal, x == y)
OF_TWO(row_unequal, x != y)
OF_TWO(row_add, x + y)
OF_TWO(row_subtract, x - y)
OF_TWO(row_multiply, (x * y))
OF_TWO(row_divide, x / y)
OF_ONE(row_negate, -x)
OF_TWO(row_power, y == 2 ? x * x : pow(x, y))

OF_ONE(row_log, log(x))
OF_ONE(row_log10, log10(x))
OF_ONE(row_log2, log2(x))
OF_ONE(row_exp, exp(x))
OF_ONE(row_sqrt, sqrt(x))
OF_ONE(row_abs, fabs(x))
OF_ONE(row_floor, floor(x))
OF_ONE(row_sin, sin(x))
OF_ONE(row_cos, cos(x))

// A number too large to be a date has no parts.
#define DATE_PART(part) (date_is_in_range(x) ? (double)date_parts(x).part : NAN)
OF_ONE(row_year, DATE_PART(year))
OF_ONE(row_month, DATE_PART(month))
OF_ONE(row_day, DATE_PART(day))
OF_ONE(row_weekday, DATE_PART(weekday))
OF_ONE(row_yearday, DATE_PART(yearday))
OF_ONE(row_hour, DATE_PART(hour))

void row_pi(const double *const *arguments, size_t count, double *out, size_t rows)
{
    (void)arguments;
    (void)count;
    for (size_t row = 0; row < rows; row++)
        out[row] = M_PI;
}

// A missing argument fails the comparison, and so takes the place of what went before.
void row_min(const double *const *arguments, size_t count, double *out, size_t rows)
{
    memcpy(out, arguments[0], rows * sizeof *out);
    for (size_t i = 1; i < count; i++)
        for (size_t row = 0; row < rows; row++)
            out[row] =
                isnan(out[row]) || out[row] < arguments[i][row] ? out[row] : arguments[i][row];
}

void row_max(const double *const *arguments, size_t count, double *out, size_t rows)
{
    memcpy(out, arguments[0], rows * sizeof *out);
    for (size_t i = 1; i < count; i++)
        for (size_t row = 0; row < rows; row++)
            out[row] =
                isnan(out[row]) || out[row] > arguments[i][row] ? out[row] : arguments[i][row];
}

void row_clip(const double *const *arguments, size_t count, double *out, size_t rows)
{
    (void)count;
    const double *x = arguments[0], *low = arguments[1], *high = arguments[2];
    for (size_t row = 0; row < rows; row++) {
        double raised = x[row] < low[row] ? low[row] : x[row];
        double held = raised > high[row] ? high[row] : raised;
        out[row] = low[row] <= high[row] ? held : NAN;
    }
}

void row_missing(const double *const *arguments, size_t count, double *out, size_t rows)
{
    (void)count;
    for (size_t row = 0; row < rows; row++)
        out[row] = isnan(arguments[0][row]) ? 1 : 0;
}

void row_coalesce(const double *const *arguments, size_t count, double *out, size_t rows)
{
    memcpy(out, arguments[0], rows * sizeof *out);
    for (size_t i = 1; i < count; i++)
        for (size_t row = 0; row < rows; row++)
            out[row] = isnan(out[row]) ? arguments[i][row] : out[row];
}

void row_if(const double *const *arguments, size_t count, double *out, size_t rows)
{
    (void)count;
    const double *condition = arguments[0];
    for (size_t row = 0; row < rows; row++) {
        double chosen = condition[row] != 0 ? arguments[1][row] : arguments[2][row];
        out[row] = isnan(condition[row]) ? NAN : chosen;
    }
}

// basis(x,J,KNOTS...). The constants are the same in every row.
void row_basis(const double *const *arguments, size_t count, double *out, size_t rows)
{
    if (!rows)
        return;
    size_t knot_count = count - 2;
    double *knots = NEW(double, knot_count);
    for (size_t k = 0; k < knot_count; k++)
        knots[k] = arguments[2 + k][0];
    Spline spline;
    spline_make(&spline, knots, knot_count);
    spline_column(&spline, (size_t)arguments[1][0] - 1, arguments[0], out, rows);
    spline_free(&spline);
    free(knots);
}
