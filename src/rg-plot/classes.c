// Pictures of classifiers: their curves, and the confusion matrix.
#include "base/memory.h"
#include "kinds.h"

typedef struct {
    const Request *request;
    const Tally *tally;
    CurveKind kind;
    size_t series, group;
    int drawn;
    bool open;
    double last[2], skipped[2];
} Tracing;

static void end_curve(Tracing *tracing)
{
    if (!tracing->open)
        return;
    static const char *const styles[] = {"lines linewidth 2", "fsteps linewidth 2",
                                         "linespoints linewidth 2 pointtype 7 pointsize 0.8"};
    const Tally *tally = tracing->tally;
    bool grouped = is_bound(tally->predictions.by);
    const char *file =
        series_title(tracing->request, tracing->series, grouped ? "" : tally->predictions.target);
    char *title =
        string_printf("%s%s%s%s%s", file, *file && grouped ? ": " : "",
                      grouped ? tracing->request->settings->score.by : "", grouped ? " " : "",
                      grouped ? tally_group_name(tally, tracing->group).bytes : "");
    char *style =
        string_printf("%s dashtype %d", styles[tracing->kind - CURVE_ROC], 1 + tracing->drawn / 7);
    figure_point(tracing->request->figure, tracing->skipped, 2);
    if (!figure_end_data(tracing->request->figure, "1:2", style, tracing->drawn++, title))
        context_note(tracing->request->settings->score.context,
                     "%s has no curve, since its rows are all of one class", SHOWN_STRING(title));
    tracing->open = false;
    free(title);
    free(style);
}

static void add_point(void *context, size_t group, const double *values, size_t count)
{
    const double finest = 1e-3; // about a pixel
    (void)count;
    Tracing *tracing = context;
    if (group != tracing->group)
        end_curve(tracing);
    bool first = !tracing->open;
    if (first)
        figure_begin_data(tracing->request->figure);
    tracing->open = true;
    tracing->group = group;
    memcpy(tracing->skipped, values + 1, sizeof tracing->skipped);
    if (first || fabs(values[1] - tracing->last[0]) + fabs(values[2] - tracing->last[1]) >= finest)
        figure_point(tracing->request->figure,
                     memcpy(tracing->last, values + 1, sizeof tracing->last), 2);
}

bool plot_curve(const Request *request, CurveKind kind, Error *error)
{
    static const char *const axes[][2] = {{"false positive rate", "true positive rate (recall)"},
                                          {"recall", "precision"},
                                          {"predicted probability", "observed frequency"}};
    Figure *figure = request->figure;
    ScoreSettings settings = request->settings->score;
    settings.wants_ranking = true;
    figure->width = figure->height = 6.4;
    figure_set(figure, "xlabel", axes[kind - CURVE_ROC][0]);
    figure_set(figure, "ylabel", axes[kind - CURVE_ROC][1]);
    buffer_puts(&figure->script, "set xrange [-0.01:1.01]\nset yrange [-0.01:1.01]\n");
    buffer_printf(&figure->script, "set key inside vertical bottom %s\n",
                  kind == CURVE_PR ? "left" : "right");
    Tracing tracing = {.request = request, .kind = kind};
    bool ok = true;
    for (; ok && tracing.series < series_count(request); tracing.series++) {
        Tally tally;
        tracing.tally = &tally;
        ok = tally_read(&tally, series_path(request, tracing.series), &settings, error) &&
             trace_curve(&tally, kind, add_point, &tracing, error);
        end_curve(&tracing);
        tally_free(&tally);
    }
    if (kind != CURVE_PR)
        figure_guide(figure, "x", kind == CURVE_ROC ? "chance" : "perfect calibration");
    figure_plot(figure);
    return ok;
}

// gnuplot takes a tic's label for a format, so each % in it is doubled.
static void put_tics(Figure *figure, const Tally *tally, const char *axis)
{
    buffer_printf(&figure->script, "set %stics (", axis);
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        Buffer label = {0};
        for (const char *c = tally_class_name(tally, k).bytes; *c; c++)
            buffer_put(&label, *c == '%' ? text_of("%%") : (Text){c, 1});
        figure_put_string(&figure->script, buffer_string(&label));
        buffer_printf(&figure->script, " %zu%s", k,
                      k + 1 < tally_class_count(tally) ? ", " : ")\n");
        buffer_free(&label);
    }
}

typedef enum { CELLS_ALL, CELLS_LIGHT, CELLS_DARK } Cells;

static void put_cells(Figure *figure, const Tally *tally, Cells wanted)
{
    figure_begin_data(figure);
    for (size_t truth = 0; truth < tally_class_count(tally); truth++) {
        for (size_t predicted = 0; predicted < tally_class_count(tally); predicted++) {
            double count = tally_cell(tally, 0, truth, predicted);
            double share = count > 0 ? count / tally_actual(tally, 0, truth) : 0;
            if (wanted == CELLS_ALL || (wanted == CELLS_DARK) == (share > 0.55))
                figure_point(figure, (double[]){(double)predicted, (double)truth, share, count}, 4);
        }
    }
}

static void draw_confusion(Figure *figure, const Tally *tally)
{
    double last = (double)tally_class_count(tally) - 0.5;
    for (int axis = 0; axis < 2; axis++) {
        char *label =
            string_printf("%s %s", axis ? "actual" : "predicted", tally->predictions.target);
        figure_set(figure, axis ? "ylabel" : "xlabel", label);
        put_tics(figure, tally, axis ? "y" : "x");
        free(label);
    }
    buffer_printf(
        &figure->script,
        "unset grid\nunset key\nset xrange [-0.5:%g]\nset yrange [%g:-0.5]\nset cbrange [0:1]\n"
        "set cblabel 'share of the actual class'\nset palette defined (0 '#f7fbff', 1 '#6baed6', 2 '#08306b')\n%s",
        last, last,
        tally_class_count(tally) > 5 &&
                tally->seen.labels.pool.length > 6 * tally_class_count(tally)
            ? "set xtics rotate by -45\n"
            : "");
    if (figure->format != FORMAT_TEXT) {
        put_cells(figure, tally, CELLS_ALL);
        figure_end_data(figure, "1:2:(0.5):(0.5):3",
                        "boxxyerror fillstyle solid noborder linecolor palette", COLOUR_OWN, NULL);
    }
    for (Cells cells = CELLS_LIGHT; cells <= CELLS_DARK; cells++) {
        put_cells(figure, tally, cells);
        figure_end_data(figure, "1:2:(sprintf($4 < 1000 ? '%.4g' : '%.0f', $4))",
                        cells == CELLS_DARK ? "labels textcolor rgb 'white'" : "labels", COLOUR_OWN,
                        NULL);
    }
    figure_plot(figure);
}

bool plot_confusion(const Request *request, Error *error)
{
    ScoreSettings settings = request->settings->score;
    settings.wants_classes = true;
    Tally tally;
    bool ok = tally_read(&tally, request->paths, &settings, error);
    if (ok)
        draw_confusion(request->figure, &tally);
    tally_free(&tally);
    return ok;
}
