// The curves of a classifier: ROC, precision and recall, and calibration.
#include "base/memory.h"
#include "kinds.h"
#include "score/areas.h"

// Each colour comes in four patterns of dashes.
enum { MOST_CURVES = 4 * COLOUR_COUNT };

typedef struct {
    CurveKind kind;
    const char *across, *up, *style, *key_corner;
    const char *diagonal; // what it stands for, if it is drawn
    const char *area_name;
    double (*area)(const Areas *areas); // or NULL
} CurveLook;

typedef struct {
    const Request *request;
    const CurveLook *look;
    const Tally *tally;
    Areas *areas; // of each group, if the look has an area
    size_t series, group;
    int drawn;
    bool open;
    double last[2];             // the last point that was drawn
    double latest[2];           // and the last that came
    double greatest;            // of all coordinates
    double bins, probabilities; // of a calibration: their number, and their sum
} Tracing;

static char *curve_name(const Tracing *tracing)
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

static char *curve_title(const Tracing *tracing, const char *name)
{
    if (!tracing->areas)
        return text_copy(text_of(name));
    return string_printf("%s (%s %.3f)", name, tracing->look->area_name,
                         tracing->look->area(&tracing->areas[tracing->group]));
}

static void end_curve(Tracing *tracing)
{
    if (!tracing->open)
        return;
    Figure *figure = tracing->request->figure;
    char *name = curve_name(tracing), *title = curve_title(tracing, name);
    char *style =
        string_printf("%s dashtype %d", tracing->look->style, 1 + tracing->drawn / COLOUR_COUNT);
    figure_point(figure, tracing->latest, 2);
    if (!figure_end_data(figure, "1:2", style, tracing->drawn, title))
        context_note(tracing->request->settings->score.context,
                     "%s has no curve, since its rows are all of one class", SHOWN_STRING(name));
    tracing->drawn++;
    tracing->open = false;
    free(name);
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
        tracing->bins++;
        tracing->probabilities += x;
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
                  "Pick some of its values with --where, or score them all with rg-metrics --by.",
                  SHOWN_STRING(settings.by), MOST_CURVES);
    if (ok && tracing->look->area) {
        tracing->areas = areas_measure(&tally, NULL, error);
        ok = tracing->areas != NULL;
    }
    if (ok)
        ok = trace_curve(&tally, tracing->look->kind, add_point, tracing, error);
    end_curve(tracing);
    free(tracing->areas);
    tracing->areas = NULL;
    tracing->tally = NULL;
    tally_free(&tally);
    return ok;
}

// The bins of a rare class crowd into one corner. Square roots spread them out and, unlike
// logarithms, have room for a bin with no events.
static void set_root_axis(Figure *figure, const char *axis, double greatest)
{
    const char *tics = greatest > 0.2    ? "0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1"
                       : greatest > 0.02 ? "0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2"
                                         : "0.0001, 0.001, 0.002, 0.005, 0.01, 0.02";
    buffer_printf(&figure->script,
                  "set %srange [0:%e]\nset nonlinear %s via sqrt(%s) inverse %s**2\n"
                  "set %stics (0, %s)\n",
                  axis, greatest, axis, axis, axis, axis, tics);
}

static void set_axes(Figure *figure, const Tracing *tracing)
{
    const double rare = 0.15;
    if (tracing->probabilities < rare * tracing->bins && tracing->greatest > 0) {
        set_root_axis(figure, "x", fmin(1.1 * tracing->greatest, 1.02));
        set_root_axis(figure, "y", fmin(1.1 * tracing->greatest, 1.02));
    } else {
        Extent shown = {0, 1};
        if (tracing->greatest > 0 && tracing->greatest < 0.5)
            shown.most = 1.05 * tracing->greatest;
        figure_set_range(figure, "x", shown, 0.01);
        figure_set_range(figure, "y", shown, 0.01);
    }
    figure_set(figure, "xlabel", tracing->look->across);
    figure_set(figure, "ylabel", tracing->look->up);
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
    set_axes(figure, &tracing);
    if (look->diagonal)
        figure_guide(figure, "x", look->diagonal);
    figure_plot(figure);
    return true;
}

bool plot_roc(const Request *request, Error *error)
{
    const CurveLook look = {CURVE_ROC,
                            "false positive rate",
                            "true positive rate (recall)",
                            "lines linewidth 2",
                            "bottom right",
                            "chance",
                            "AUC",
                            areas_roc};
    return plot_curves(request, &look, error);
}

bool plot_pr(const Request *request, Error *error)
{
    const CurveLook look = {CURVE_PR,      "recall", "precision", "fsteps linewidth 2",
                            "bottom left", NULL,     "AP",        areas_average_precision};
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
