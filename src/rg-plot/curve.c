// The curves of a classifier: ROC, precision and recall, and calibration.
#include "kinds.h"
#include "score/curves.h"

// Each colour comes in four patterns of dashes.
enum { MOST_CURVES = 4 * COLOUR_COUNT };

typedef struct {
    CurveKind kind;
    const char *across, *up, *style, *key_corner;
    const char *diagonal; // what it stands for, if it is drawn
} CurveLook;

typedef struct {
    const Request *request;
    const CurveLook *look;
    const Tally *tally;
    size_t series, group;
    int drawn;
    bool open;
    double last[2];   // the last point that was drawn
    double latest[2]; // and the last that came
    double greatest;  // of all coordinates
} Tracing;

static char *curve_title(const Tracing *tracing)
{
    const Request *request = tracing->request;
    const Tally *tally = tracing->tally;
    if (!is_bound(tally->predictions.by))
        return text_copy(
            text_of(series_title(request, tracing->series, tally->predictions.target)));
    const char *by = request->settings->score.by;
    const char *group = tally_group_name(tally, tracing->group).bytes;
    const char *file = series_title(request, tracing->series, NULL);
    if (file)
        return string_printf("%s: %s %s", file, by, group);
    return string_printf("%s %s", by, group);
}

static void end_curve(Tracing *tracing)
{
    if (!tracing->open)
        return;
    Figure *figure = tracing->request->figure;
    char *title = curve_title(tracing);
    char *style =
        string_printf("%s dashtype %d", tracing->look->style, 1 + tracing->drawn / COLOUR_COUNT);
    figure_point(figure, tracing->latest, 2);
    if (!figure_end_data(figure, "1:2", style, tracing->drawn, title))
        context_note(tracing->request->settings->score.context,
                     "%s has no curve, since its rows are all of one class", SHOWN_STRING(title));
    tracing->drawn++;
    tracing->open = false;
    free(title);
    free(style);
}

static void add_point(void *context, size_t group, const double *values, size_t count)
{
    const double finest = 1e-3; // about a pixel
    (void)count;
    Tracing *tracing = context;
    Figure *figure = tracing->request->figure;
    if (group != tracing->group)
        end_curve(tracing);
    double x = values[1], y = values[2];
    tracing->group = group;
    tracing->latest[0] = x;
    tracing->latest[1] = y;

    bool wanted = fabs(x - tracing->last[0]) + fabs(y - tracing->last[1]) >= finest;
    if (tracing->look->kind == CURVE_CALIBRATION) {
        tracing->greatest = fmax(tracing->greatest, fmax(x, y));
        wanted = true;
    }
    if (!tracing->open) {
        figure_begin_data(figure);
        tracing->open = true;
        wanted = true;
    }
    if (wanted) {
        memcpy(tracing->last, tracing->latest, sizeof tracing->last);
        figure_point(figure, tracing->last, 2);
    }
}

static bool trace_series(Tracing *tracing, Error *error)
{
    ScoreSettings settings = tracing->request->settings->score;
    settings.wants_ranking = true;
    Tally tally;
    tracing->tally = &tally;
    bool ok = tally_read(&tally, series_path(tracing->request, tracing->series), &settings, error);
    if (ok && settings.by && (size_t)tracing->drawn + tally.group_count > MOST_CURVES)
        ok = fail(error,
                  "--by %s would give over %d curves, which is the limit for this picture\n"
                  "Pick some of its values with grep, or score them all with rg-metrics --by.",
                  SHOWN_STRING(settings.by), MOST_CURVES);
    if (ok)
        ok = trace_curve(&tally, tracing->look->kind, add_point, tracing, error);
    end_curve(tracing);
    tracing->tally = NULL;
    tally_free(&tally);
    return ok;
}

static bool plot_curves(const Request *request, const CurveLook *look, Error *error)
{
    enum { MOST_KEYED_INSIDE = 8 };
    Figure *figure = request->figure;
    Tracing tracing = {.request = request, .look = look};
    for (; tracing.series < series_count(request); tracing.series++)
        if (!trace_series(&tracing, error))
            return false;

    figure->width = 6.4;
    figure->height = 6.4;
    if (tracing.drawn <= MOST_KEYED_INSIDE) {
        buffer_printf(&figure->script, "set key inside vertical %s\n", look->key_corner);
    } else {
        figure->width = 9;
        buffer_puts(&figure->script, "set key outside vertical right top font ',10'\n");
    }
    // A rare class keeps its calibration in one corner, so only that is shown.
    Extent shown = {0, 1};
    if (tracing.greatest > 0 && tracing.greatest < 0.5)
        shown.most = 1.05 * tracing.greatest;
    figure_set_range(figure, "x", shown, 0.01);
    figure_set_range(figure, "y", shown, 0.01);
    figure_set(figure, "xlabel", look->across);
    figure_set(figure, "ylabel", look->up);
    if (look->diagonal)
        figure_guide(figure, "x", look->diagonal);
    figure_plot(figure);
    return true;
}

bool plot_roc(const Request *request, Error *error)
{
    const CurveLook look = {
        CURVE_ROC,           "false positive rate", "true positive rate (recall)",
        "lines linewidth 2", "bottom right",        "chance"};
    return plot_curves(request, &look, error);
}

bool plot_pr(const Request *request, Error *error)
{
    const CurveLook look = {CURVE_PR, "recall", "precision", "fsteps linewidth 2", "bottom left"};
    return plot_curves(request, &look, error);
}

bool plot_calibration(const Request *request, Error *error)
{
    const CurveLook look = {
        CURVE_CALIBRATION,    "predicted probability",
        "observed frequency", "linespoints linewidth 2 pointtype 7 pointsize 0.8",
        "bottom right",       "perfect calibration"};
    return plot_curves(request, &look, error);
}
