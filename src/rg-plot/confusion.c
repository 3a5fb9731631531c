// The confusion matrix, shaded by the share of each actual class.
#include "kinds.h"
#include "score/tally.h"

typedef enum { CELLS_ALL, CELLS_LIGHT, CELLS_DARK } Cells;

static void put_cells(Figure *figure, const Tally *tally, Cells wanted)
{
    const double darkest_for_black = 0.55; // of the palette; past it, white figures read better
    figure_begin_data(figure);
    for (size_t truth = 0; truth < tally_class_count(tally); truth++) {
        for (size_t predicted = 0; predicted < tally_class_count(tally); predicted++) {
            double count = tally_cell(tally, 0, truth, predicted);
            double share = count > 0 ? count / tally_actual(tally, 0, truth) : 0;
            Cells shade = share > darkest_for_black ? CELLS_DARK : CELLS_LIGHT;
            if (wanted == CELLS_ALL || wanted == shade)
                figure_point(figure, (double[]){(double)predicted, (double)truth, share, count}, 4);
        }
    }
}

static void draw_confusion(Figure *figure, const Tally *tally)
{
    double last = (double)tally_class_count(tally) - 0.5;
    figure_set_phrase(figure, "xlabel", "predicted ", tally->predictions.target);
    figure_set_phrase(figure, "ylabel", "actual ", tally->predictions.target);
    buffer_puts(&figure->script, "set xtics ()\nset ytics ()\n");
    for (size_t k = 0; k < tally_class_count(tally); k++) {
        figure_add_tic(figure, "x", tally_class_name(tally, k).bytes, k);
        figure_add_tic(figure, "y", tally_class_name(tally, k).bytes, k);
    }
    buffer_printf(
        &figure->script,
        "unset grid\nunset key\nset xrange [-0.5:%g]\nset yrange [%g:-0.5]\nset cbrange [0:1]\n"
        "set cblabel 'share of the actual class'\nset palette defined (0 '#f7fbff', 1 '#6baed6', 2 '#08306b')\n",
        last, last);
    figure_slant_crowded_tics(figure, &tally->seen.labels);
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
