#include "effect.h"

#include "score/tagged.h"

static double sum_of(const void *context, const double *point)
{
    const Summands *summands = context;
    double sum = 0;
    for (size_t i = 0; i < summands->count; i++)
        sum += point[summands->first + i];
    return sum;
}

static double partial_residual(const void *context, const double *point)
{
    const Effect *effect = context;
    const Points *points = &effect->points;
    return point[effect->effect] + point_value(point, points->truth) - point[points->predicted];
}

// As a share of the size of the terms.
static double gap_to_prediction(const void *context, const double *point)
{
    const Effect *effect = context;
    double size = 0;
    for (size_t i = 0; i < effect->all.count; i++)
        size += fabs(point[effect->all.first + i]);
    return fabs(sum_of(&effect->all, point) - point[effect->points.predicted]) / size;
}

// The same for a model of counts, whose effects add up to the logarithm of its prediction. A truth
// that is no count shows a model of a logarithm instead.
static double gap_to_logarithm(const void *context, const double *point)
{
    const Effect *effect = context;
    double truth = point[effect->points.truth];
    if (truth > floor(truth))
        return INFINITY;
    return fabs(sum_of(&effect->all, point) - log(point[effect->points.predicted]));
}

// A level's rows are spread out around its code. Multiples of the golden ratio fill an interval
// evenly, and alike in every run.
static double spread_level(const void *context, const double *point)
{
    const Effect *effect = context;
    double multiple = point[effect->line] * 0.6180339887498949;
    return point[effect->x] + 0.5 * (multiple - floor(multiple) - 0.5);
}

static bool add_summands(Points *points, ColumnList columns, Summands *summands, Error *error)
{
    *summands = (Summands){points->width, columns.count};
    for (size_t i = 0; i < columns.count; i++) {
        size_t variable;
        if (!points_add_column(points, columns.items[i], AS_NUMBERS, &variable, error))
            return false;
    }
    return true;
}

static bool add_partial_residuals(Effect *effect, Error *error)
{
    Points *points = &effect->points;
    if (!add_summands(points, effect->terms.all, &effect->all, error))
        return false;
    effect->partial = points_add_formula(points, partial_residual, effect);
    effect->gap = points_add_formula(points, gap_to_prediction, effect);
    effect->count_gap = points_add_formula(points, gap_to_logarithm, effect);
    effect->spread = effect->x;
    if (effect->terms.is_category) {
        effect->line = points_add_lines(points);
        effect->spread = points_add_formula(points, spread_level, effect);
    }
    return true;
}

// Effects go with the prediction that stands last before them, and the table's is its last of all.
static bool has_own_predictions(const Points *points)
{
    const Table *table = &points->table;
    size_t effect = header_find(table, TAG_EFFECT, NULL, table->width);
    if (effect == NOT_FOUND || points->settings.pred || points->settings.prob)
        return points_have_predictions(points);
    size_t own = header_find(table, TAG_PREDICTION, NULL, effect);
    size_t last = header_find(table, TAG_PREDICTION, NULL, table->width);
    if (own == NOT_FOUND || own == last)
        return points_have_predictions(points);
    context_note(table->context,
                 "the effects are an earlier model's than %s, so no partial residuals are drawn",
                 SHOWN(table->columns[last].name));
    return false;
}

bool effect_read(Effect *effect, const Request *request, Error *error)
{
    *effect = (Effect){.category = NO_VARIABLE, .partial = NO_VARIABLE, .gap = NO_VARIABLE};
    Points *points = &effect->points;
    EffectTerms *terms = &effect->terms;
    size_t column;
    if (!points_open(points, request->paths, &request->settings->score, error) ||
        !table_find(&points->table, text_of(request->settings->x), &column, error))
        return false;
    if (has_own_predictions(points) && !points_add_any_predictions(points, error))
        return false;
    if (!points->predictions.regression && !points->probabilities)
        return fail(error,
                    "%s: effects are drawn for numbers, or for two classes\n"
                    "Fit one class against the rest, as in rg-design -y FACIES=sand.",
                    points->table.name);
    if (!effect_terms_find(terms, &points->table, column, error))
        return false;

    if (!points_add_column(points, column, terms->is_category ? AS_LABELS : AS_NUMBERS, &effect->x,
                           error))
        return false;
    if (terms->category != NOT_FOUND &&
        !points_add_column(points, terms->category, AS_LABELS, &effect->category, error))
        return false;
    if (!add_summands(points, terms->own, &effect->own, error))
        return false;
    effect->effect = points_add_formula(points, sum_of, &effect->own);
    bool has_residuals = points->truth != NO_VARIABLE && !points->probabilities;
    if (has_residuals && !add_partial_residuals(effect, error))
        return false;
    return points_read(points, effect->effect, error);
}

void effect_free(Effect *effect)
{
    effect_terms_free(&effect->terms);
    points_free(&effect->points);
}
