#include "fit/margins.h"

// Each row's own class's value less that of class `rival`: 0 where they are the same.
static void margins_over(const Problem *problem, const Rows *rows, const double *own_class,
                         size_t rival, const double *values, double *out)
{
    size_t first = problem->class_count - problem->equations; // classes before it have 0
    for (size_t row = 0; row < rows->stride; row++) {
        size_t own = (size_t)(int)own_class[row];
        double for_own = own < first ? 0 : values[(own - first) * rows->stride + row];
        double for_rival = rival < first ? 0 : values[(rival - first) * rows->stride + row];
        out[row] = for_own - for_rival;
    }
}

// A row of trials is of the other class than `rival` if any of its trials is.
static void classes_of_trials(const Rows *rows, size_t rival, double *own_class)
{
    for (size_t row = 0; row < rows->stride; row++) {
        bool is_success = rival == 0 ? rows->target[row] > 0 : rows->target[row] == 1;
        own_class[row] = is_success ? 1 : 0;
    }
}

// Judged by each row's own scale, so that one vast value cannot hide the other rows' losses.
static size_t count_losers(const Problem *problem, const Rows *rows, const double *step,
                           const double *gain, double *scale)
{
    // What is left, after a few Newton steps, of the parts of a step that are dying away.
    const double tolerance = 1e-9;
    memset(scale, 0, rows->stride * sizeof *scale);
    for (size_t e = 0; e < problem->equations; e++)
        rows_add_magnitudes(problem->layout, rows, step + e * problem->layout->columns, scale);
    size_t losers = 0;
    for (size_t row = 0; row < rows->count; row++)
        if (gain[row] < -tolerance * scale[row])
            losers++;
    return losers;
}

void measure_step(const Problem *problem, const Query *query, const Rows *rows, const Link *link,
                  Pass *part)
{
    const RowLayout *layout = problem->layout;
    const double *ones = rows_column(rows, BIAS_COLUMN);
    double *own_class = link->spare, *margin = own_class + rows->stride;
    double *gain = margin + rows->stride, *change = gain + rows->stride;
    link_predictors(problem, rows, query->step, NULL, query->exact, change);

    // Without classes there are no sides, and only the size of the change tells anything.
    if (!layout->family->has_classes) {
        for (size_t row = 0; row < rows->count; row++)
            part->effect.change = fmax(part->effect.change, fabs(change[row]));
        return;
    }
    if (problem->class_count == 2 && !layout->has_trials && !query->certify) {
        part->contests = rows->count;
        kernels->step_effect(link->eta, change, rows->target, (double)problem->classes[1],
                             rows->stride, &part->effect);
        return;
    }

    link_classes(problem, rows, own_class);
    for (size_t rival = 0; rival < problem->class_count; rival++) {
        if (layout->has_trials)
            classes_of_trials(rows, rival, own_class);
        for (size_t row = 0; row < rows->count; row++)
            if (own_class[row] != (double)rival)
                part->contests++;
        margins_over(problem, rows, own_class, rival, link->eta, margin);
        margins_over(problem, rows, own_class, rival, change, gain);
        kernels->step_effect(margin, gain, ones, 1, rows->stride, &part->effect);
        if (query->certify)
            part->losers += count_losers(problem, rows, query->step, gain, margin);
    }
}
