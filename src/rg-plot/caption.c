// A picture sees predictions and no model, so the equation is read off the predictions.
#include "caption.h"

#include "base/memory.h"
#include "score/regression.h"

typedef struct {
    double (*apply)(double value);
    const char *before, *after; // the name
} Transform;

static double identity(double value)
{
    return value;
}

static double reciprocal(double value)
{
    return 1 / value;
}

static double logit(double p)
{
    return log(p / (1 - p));
}

static const Transform transforms[] = {
    {identity, "", ""}, {log10, "log10(", ")"}, {logit, "logit(", ")"}, {reciprocal, "1/", ""}};

typedef struct {
    const Transform *x, *y;
    double slope, intercept;
} Equation;

static Vertex transformed(const Equation *equation, Vertex vertex)
{
    return (Vertex){equation->x->apply(vertex.x), equation->y->apply(vertex.value)};
}

// The logit of a probability so near 0 or 1 has lost its digits.
static bool tells(const Equation *equation, const Stretch *stretch)
{
    const double greatest_logit = 15;
    return stretch->values &&
           !(equation->y->apply == logit && fabs(logit(stretch->least.value)) > greatest_logit);
}

// Draws the line through the two ends, and sees whether every other vertex lies on it.
static bool solve(Equation *equation, const Line *line)
{
    Vertex first = {NAN, NAN}, last = first;
    for (const Stretch *stretch = line->stretches; stretch < line->stretches + STRETCHES;
         stretch++) {
        if (!tells(equation, stretch))
            continue;
        last = transformed(equation, stretch->least);
        if (isnan(first.x))
            first = last;
    }
    equation->slope = (last.value - first.value) / (last.x - first.x);
    equation->intercept = first.value - equation->slope * first.x;
    double tolerance = 1e-6 * fabs(last.value - first.value);
    for (const Stretch *stretch = line->stretches; stretch < line->stretches + STRETCHES;
         stretch++) {
        Vertex vertex = transformed(equation, stretch->least);
        double expected = first.value + equation->slope * (vertex.x - first.x);
        if (tells(equation, stretch) && !(fabs(vertex.value - expected) <= tolerance))
            return false;
    }
    if (fabs(equation->intercept) < 1e-6 * tolerance) // a line through the origin
        equation->intercept = 0;
    return isfinite(equation->intercept);
}

bool line_is_straight(const Line *line)
{
    return solve(&(Equation){transforms, transforms}, line);
}

static bool find_equation(Equation *equation, const Line *line)
{
    const size_t transforms_of_x = 2;
    for (size_t y = 0; y < COUNT_OF(transforms); y++) {
        for (size_t x = 0; x < transforms_of_x; x++) {
            *equation = (Equation){&transforms[x], &transforms[y]};
            if (solve(equation, line))
                return true;
        }
    }
    return false;
}

static void put_equation(Buffer *out, const Equation *equation, const char *x, const char *y)
{
    buffer_printf(out, "%s%s%s = %.4g %s%s%s", equation->y->before, y, equation->y->after,
                  equation->slope, equation->x->before, x, equation->x->after);
    if (equation->intercept != 0)
        buffer_printf(out, " %c %.4g", equation->intercept < 0 ? '-' : '+',
                      fabs(equation->intercept));
    buffer_puts(out, ", ");
}

typedef struct {
    const Points *points;
    size_t x, group, level;
    RegressionSums sums;
    double rows;
} Agreement;

static void add_row(void *context, const double *point)
{
    Agreement *agreement = context;
    const Points *points = agreement->points;
    double truth = points_scaled(points, points->truth, point[points->truth]);
    double predicted = points_scaled(points, points->predicted, point[points->predicted]);
    double weight = point_weight(points, point);
    bool is_chosen =
        agreement->group == NO_VARIABLE || point[agreement->group] == (double)agreement->level;
    if (!is_chosen || weight == 0 || !isfinite(truth - predicted) || isnan(point[agreement->x]))
        return;
    regression_add(&agreement->sums, truth, predicted, weight);
    agreement->rows += is_bound(points->predictions.weight) ? 1 : weight;
}

char *fit_caption(const Points *points, const Line *line, size_t x, size_t group, size_t level,
                  Error *error)
{
    Agreement agreement = {points, x, group, level};
    if (!points_visit(points, add_row, &agreement, error))
        return NULL;
    Buffer caption = {0};
    Equation equation;
    if (line && find_equation(&equation, line))
        put_equation(&caption, &equation, points->variables[x].label, points->target);
    ScaledScore r2 = regression_scores(&agreement.sums).r2;
    if (!points->probabilities && !isnan(r2.fraction))
        buffer_printf(&caption, "R²%s = %.3g, ",
                      points->variables[points->truth].logarithmic ? " of logs" : "",
                      ldexp(r2.fraction, r2.exponent));
    buffer_printf(&caption, "n = %.10g", agreement.rows);
    char *text = text_copy(buffer_text(&caption));
    buffer_free(&caption);
    return text;
}
