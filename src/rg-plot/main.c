// rg-plot: pictures of predictions, or of a trace, drawn by gnuplot.
#include <strings.h>

#include "cli/score_options.h"
#include "cli/table_options.h"
#include "kinds.h"

#define KINDS "fit|residuals|track|roc|pr|calibration|confusion|trace"
#define FORMATS "text|svg|png|pdf|gnuplot"

enum {
    KIND_FIT = 1,
    KIND_RESIDUALS,
    KIND_TRACK,
    KIND_ROC,
    KIND_PR,
    KIND_CALIBRATION,
    KIND_CONFUSION,
    KIND_TRACE
};

#define AT(field) offsetof(PlotSettings, field)
static const Option plot_options[] = {
    {"along", 'x', OPTION_TEXT, AT(x), "COL", "draw along this column (fit, residuals, track)"},
    {"title", 0, OPTION_TEXT, AT(title), "TEXT", "the picture's title"},
    {"format", 0, OPTION_CHOICE, AT(format), FORMATS,
     "the format (default: the ending of -o, or text)"},
    {0},
};

static bool choose_format(const PlotSettings *settings, const Invocation *invocation,
                          Format *format, Error *error)
{
    static const char *const endings[] = {[FORMAT_TEXT] = ".txt", ".svg", ".png", ".pdf", ".gp"};
    const char *path = invocation->output_path, *ending = path ? strrchr(path, '.') : NULL;
    *format = (Format)settings->format;
    for (Format known = FORMAT_TEXT; !*format && known <= FORMAT_SCRIPT; known++)
        if (!path || strcmp(path, "-") == 0 || (ending && strcasecmp(ending, endings[known]) == 0))
            *format = known;
    if (!*format)
        return fail_usage(error,
                          "-o must end in .svg, .png, .pdf or .txt, unless --format is given");
    return (*format != FORMAT_PNG && *format != FORMAT_PDF) ||
           !output_is_terminal(invocation->output) ||
           fail_usage(error, "a PNG or PDF cannot go to a terminal\nName a file with -o.");
}

static bool check_kind(const PlotSettings *settings, int kind, Error *error)
{
    if (!kind)
        return fail_usage(error, "say what to draw: " KINDS);
    if (settings->x && kind > KIND_TRACK)
        return fail_usage(error, "-x is for fit, residuals and track");
    if (settings->score.by && (kind < KIND_TRACK || kind > KIND_CALIBRATION))
        return fail_usage(error, "--by is for track, roc, pr and calibration");
    return isnan(settings->score.threshold) || kind == KIND_CONFUSION ||
           fail_usage(error, "--threshold is for confusion");
}

static bool make_script(const Request *request, int kind, Error *error)
{
    switch (kind) {
    case KIND_FIT: return plot_fit(request, error);
    case KIND_RESIDUALS: return plot_residuals(request, error);
    case KIND_TRACK: return plot_track(request, error);
    case KIND_CONFUSION: return plot_confusion(request, error);
    case KIND_TRACE: return plot_trace(request, error);
    default: return plot_curve(request, (CurveKind)(kind - KIND_ROC + CURVE_ROC), error);
    }
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    PlotSettings *settings = context;
    settings->score.context = &invocation->context;
    Strings operands = invocation->operands;
    int kind = operands.count ? choice_number(KINDS, operands.items[0]) : 0;
    Figure figure = {.width = 8, .height = 6};
    if (!check_kind(settings, kind, error) ||
        !choose_format(settings, invocation, &figure.format, error))
        return false;
    if (settings->title)
        figure_set(&figure, "title", settings->title);
    Request request = {&figure, settings, {operands.items + 1, operands.count - 1}};
    bool ok = make_script(&request, kind, error) && figure_draw(&figure, invocation->output, error);
    figure_free(&figure);
    return ok;
}

int main(int argc, char **argv)
{
    PlotSettings settings = {.score = DEFAULT_SCORE_SETTINGS};
    const OptionGroup groups[] = {{"Pictures", plot_options, &settings},
                                  {"Predictions", score_options, &settings.score},
                                  {"Tables", table_options, &settings.score.table},
                                  {0}};
    const Tool tool = {"rg-plot",
                       KINDS " [FILE]...",
                       "Draw predictions, or a fit's trace, with gnuplot.",
                       "rg-predict dts.model wells.csv | rg-plot track -x DEPTH -o track.svg",
                       groups,
                       &settings,
                       run};
    return tool_main(&tool, argc, argv);
}
