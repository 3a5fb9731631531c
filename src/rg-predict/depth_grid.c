#include "depth_grid.h"

#include "base/memory.h"
#include "number/quantiles.h"
#include "variogram.h"

// No correlation crosses the first. The second bounds the memory, and all jumps share it.
enum { LONGEST_JUMP = 16 * LONGEST_SCALE, MOST_ADDED_ROWS = 16 * LONGEST_JUMP };

// The median; or NaN where the rows are no log, as shown by under nine steps in ten going one way.
static double usual_step(const double *depths, size_t count)
{
    double *steps = NEW(double, count);
    size_t known = 0, down = 0;
    for (size_t row = 1; row < count; row++) {
        double step = depths[row] - depths[row - 1];
        if (!isfinite(step) || step == 0)
            continue;
        steps[known++] = fabs(step);
        if (step > 0)
            down++;
    }
    bool is_log = known && 10 * larger(down, known - down) >= 9 * known;
    double usual = is_log ? quantile_in_place(steps, known, 0.5) : NAN;
    free(steps);
    return usual;
}

// Those that would stand just before this one. Depths that are written with few decimals may be
// twice as far apart as usual, so a single row is never taken to be lacking.
static size_t rows_lacking(const double *depths, size_t row, double step)
{
    double steps = round(fabs(depths[row] - depths[row - 1]) / step);
    return steps > 2 ? (size_t)fmin(steps - 1, LONGEST_JUMP) : 0;
}

// Each row's place on the grid. The caller frees them.
static size_t *find_places(const double *depths, size_t count)
{
    double step = usual_step(depths, count);
    size_t *places = NEW(size_t, count), lacking = 0, jumps = 0;
    for (size_t row = 1; row < count; row++) {
        places[row] = rows_lacking(depths, row, step);
        lacking += places[row];
        if (places[row])
            jumps++;
    }
    size_t longest = lacking > MOST_ADDED_ROWS ? MOST_ADDED_ROWS / jumps : LONGEST_JUMP;
    for (size_t row = 1; row < count; row++)
        places[row] = places[row - 1] + 1 + smaller(places[row], longest);
    return places;
}

void krige_by_depth(const double *residuals, const double *depths, size_t count,
                    bool with_variances, Kriged *results)
{
    size_t *places = find_places(depths, count), length = places[count - 1] + 1;
    double *grid = NEW(double, length);
    Kriged *kriged = NEW(Kriged, length);
    for (size_t place = 0; place < length; place++)
        grid[place] = NAN;
    for (size_t row = 0; row < count; row++)
        grid[places[row]] = residuals[row];
    krige(grid, length, with_variances, kriged);
    for (size_t row = 0; row < count; row++)
        results[row] = kriged[places[row]];
    free(places);
    free(grid);
    free(kriged);
}
