// The columns of rg-predict --influence: residuals against normal quantiles, and against leverage.
#include "base/memory.h"
#include "kinds.h"
#include "scatter.h"
#include "score/ranking.h"
#include "score/tagged.h"

static bool add_diagnostic(Points *points, Tag tag, size_t *variable, Error *error)
{
    const Table *table = &points->table;
    size_t column = header_find(table, tag, NULL, table->width);
    if (column == NOT_FOUND)
        return fail(error,
                    "%s: no column is named %s(...)\n"
                    "Pass the training table through rg-predict --influence.",
                    table->name, tag_meanings[tag].name);
    return points_add_column(points, column, AS_NUMBERS, variable, error);
}

static bool open_residuals(Points *points, const Request *request, size_t *residual, Error *error)
{
    if (!points_open(points, request->paths, &request->settings->score, error) ||
        !add_diagnostic(points, TAG_STUDENTIZED, residual, error))
        return false;
    Text target;
    header_tag(points->table.columns[points->variables[*residual].operand.column].name, &target);
    points->target = text_copy(target);
    figure_set_phrase(request->figure, "ylabel", "studentized residual of ", points->target);
    return points_add_counts(points, error);
}

typedef struct {
    Figure *figure;
    const Points *points;
    size_t residual;
    Ranking ranking;
    Error *error;
    bool failed;
    double rows, above; // in all, and with a greater residual
    double finest;      // difference of residuals that shows
    double last_logit, last_residual;
} Quantiles;

static void rank_residual(void *context, const double *point)
{
    Quantiles *quantiles = context;
    double residual = point[quantiles->residual], rows = point_weight(quantiles->points, point);
    if (quantiles->failed || isnan(residual) || rows == 0)
        return;
    quantiles->rows += rows;
    if (!ranking_add(&quantiles->ranking, residual, 0, 0, (RankedSize){rows, rows},
                     quantiles->error))
        quantiles->failed = true;
}

// Writes the share of rows below each residual, whose normal quantile gnuplot will find. A dot
// that would hide behind the last is left out; the logit, being near twice the quantile, tells.
static void put_quantile(void *context, const Tie *tie)
{
    const double finest_logit = 0.02; // about a pixel
    Quantiles *quantiles = context;
    double share = 1 - (quantiles->above + tie->rows / 2) / quantiles->rows;
    quantiles->above += tie->rows;
    double logit = log(share / (1 - share));
    if (quantiles->last_logit - logit < finest_logit &&
        quantiles->last_residual - tie->score < quantiles->finest)
        return;
    quantiles->last_logit = logit;
    quantiles->last_residual = tie->score;
    figure_point(quantiles->figure, (double[]){share, tie->score}, 2);
}

// The quantile z of n normal values has the standard error sqrt(p (1 - p) / n) / density(z).
static void draw_normal_band(Figure *figure, double rows)
{
    const double step = 0.05;
    int steps = 0;
    while (erfc(steps * step / M_SQRT2) > 1 / rows) // as far as the outermost row
        steps++;
    figure_begin_data(figure);
    for (int i = -steps; i <= steps; i++) {
        double z = i * step, p = erfc(-z / M_SQRT2) / 2;
        double density = exp(-z * z / 2) / sqrt(2 * M_PI);
        double reach = 1.96 * sqrt(p * (1 - p) / rows) / density;
        figure_point(figure, (double[]){z, z - reach, z + reach}, 3);
    }
    figure_end_data(figure, "1:2:3", "filledcurves " BAND_FILL, COLOUR_GUIDE, "95% band");
}

static bool draw_quantiles(Quantiles *quantiles, Error *error)
{
    enum { PIXELS = 600 };
    Figure *figure = quantiles->figure;
    if (!points_visit(quantiles->points, rank_residual, quantiles, error) || quantiles->failed)
        return false;
    Extent extent = points_extent(quantiles->points, quantiles->residual);
    quantiles->finest = (extent.most - extent.least) / PIXELS;
    quantiles->last_logit = INFINITY;

    figure_fit_ranges(figure);
    figure_set(figure, "xlabel", "normal quantile");
    const Table *table = &quantiles->points->table;
    if (header_find(table, TAG_PROBABILITY, NULL, table->width) != NOT_FOUND)
        context_note(table->context, "residuals of classes are not normal even where the model is "
                                     "right; rg-plot calibration is the check for those");
    else if (figure->format != FORMAT_TEXT)
        draw_normal_band(figure, quantiles->rows);
    figure_begin_data(figure);
    if (!ranking_sweep(&quantiles->ranking, 0, put_quantile, quantiles, error))
        return false;
    figure_end_data(figure, "(invnorm($1)):2", "points pointtype 7 pointsize 0.5", COLOUR_MEASURED,
                    "rows");
    figure_guide(figure, "x", "normal errors");
    figure_plot(figure);
    return true;
}

bool plot_qq(const Request *request, Error *error)
{
    Points points;
    Quantiles quantiles = {request->figure, &points, .error = error};
    bool ok = open_residuals(&points, request, &quantiles.residual, error) &&
              points_read(&points, quantiles.residual, error);
    if (ok) {
        ranking_init(&quantiles.ranking, points.weight != NO_VARIABLE, points.settings.memory);
        ok = draw_quantiles(&quantiles, error);
        ranking_free(&quantiles.ranking);
    }
    points_free(&points);
    return ok;
}

enum { NAMED_ROWS = 5 };

typedef struct {
    double leverage, residual, cooks, line;
} InfluentialRow;

typedef struct {
    size_t leverage, residual, cooks, line; // variables
    InfluentialRow greatest[NAMED_ROWS];    // from the greatest distance down; 0 where unfilled
} Influence;

static void keep_if_influential(void *context, const double *point)
{
    Influence *influence = context;
    InfluentialRow row = {point[influence->leverage], point[influence->residual],
                          point[influence->cooks], point[influence->line]};
    if (isunordered(row.leverage, row.residual))
        return;
    for (size_t i = 0; i < NAMED_ROWS; i++) {
        if (row.cooks > influence->greatest[i].cooks) {
            InfluentialRow displaced = influence->greatest[i];
            influence->greatest[i] = row;
            row = displaced;
        }
    }
}

// Each is ringed and numbered, and the key tells the rest: such rows often lie close together.
static void name_rows(Figure *figure, const Influence *influence)
{
    for (size_t i = 0; i < NAMED_ROWS; i++) {
        const InfluentialRow *row = &influence->greatest[i];
        if (row->cooks == 0)
            break;
        char *title =
            string_printf("%zu: line %.0f, Cook's distance %.3g", i + 1, row->line, row->cooks);
        figure_begin_data(figure);
        figure_point(figure, (double[]){row->leverage, row->residual}, 2);
        figure_end_data(figure, "1:2", "points pointtype 6 pointsize 1.3 linewidth 1.5",
                        COLOUR_PREDICTED, title);
        buffer_printf(&figure->script, "set label '%zu' at %e, %e offset char 0.9, 0.4 front\n",
                      i + 1, row->leverage, row->residual);
        free(title);
    }
}

static bool draw_influence(Points *points, const Request *request, Error *error)
{
    Figure *figure = request->figure;
    Influence influence = {0};
    if (!open_residuals(points, request, &influence.residual, error))
        return false;
    if (!add_diagnostic(points, TAG_LEVERAGE, &influence.leverage, error) ||
        !add_diagnostic(points, TAG_COOKS, &influence.cooks, error))
        return false;
    influence.line = points_add_lines(points);
    if (!points_read(points, influence.residual, error) ||
        !points_visit(points, keep_if_influential, &influence, error))
        return false;

    Extent leverages = points_extent(points, influence.leverage);
    Extent residuals = points_extent(points, influence.residual);
    extent_include(&leverages, 0);
    extent_unite(&residuals, (Extent){-2, 2});
    figure->height = 6.8;
    buffer_puts(&figure->script, "set key height 2\n");
    figure_set(figure, "xlabel", "leverage");
    figure_set_range(figure, "x", leverages, 0.04);
    figure_set_range(figure, "y", residuals, 0.05);
    if (!draw_scatter(figure, points,
                      (Scatter){influence.leverage, influence.residual, NO_VARIABLE}, error))
        return false;
    name_rows(figure, &influence);
    figure_guide(figure, "2", "residuals of 2 and -2");
    figure_guide(figure, "-2", NULL);
    figure_plot(figure);
    return true;
}

bool plot_influence(const Request *request, Error *error)
{
    Points points;
    bool ok = draw_influence(&points, request, error);
    points_free(&points);
    return ok;
}
