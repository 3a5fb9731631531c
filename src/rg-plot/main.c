// rg-plot: pictures of predictions, well logs and fits, drawn by gnuplot.
#include <strings.h>

#include "cli/score_options.h"
#include "cli/table_options.h"
#include "gnuplot.h"
#include "kinds.h"

#define KINDS                                                                                      \
    "scatter|estimates|fit|residuals|qq|influence|effect|track|roc|pr|calibration|confusion|trace|path"
#define FORMATS "text|svg|png|pdf|gnuplot"

typedef struct {
    bool (*plot)(const Request *request, Error *error);
    bool takes_x, takes_y, takes_by;
} Kind;

// In the order of KINDS.
static const Kind kinds[] = {
    {plot_scatter, .takes_x = true, .takes_y = true, .takes_by = true},
    {plot_estimates},
    {plot_fit, .takes_x = true, .takes_y = true, .takes_by = true},
    {plot_residuals, .takes_x = true, .takes_by = true},
    {plot_qq},
    {plot_influence},
    {plot_effect, .takes_x = true},
    {plot_track, .takes_x = true, .takes_by = true},
    {plot_roc, .takes_by = true},
    {plot_pr, .takes_by = true},
    {plot_calibration, .takes_by = true},
    {plot_confusion},
    {plot_trace},
    {plot_path},
};

#define AT(field) offsetof(PlotSettings, field)
static const Option plot_options[] = {
    {"along", 'x', OPTION_TEXT, AT(x), "COL[:log]",
     "the column to draw along; in a well log, the depth"},
    {"vertical", 'y', OPTION_TEXT, AT(y), "COL[:log]",
     "the column on the vertical axis (scatter, fit)"},
    {"track", 0, OPTION_REPEATED, AT(tracks), "COL[:log]", "add a track to a log; may be repeated"},
    {"title", 0, OPTION_TEXT, AT(title), "TEXT", "the picture's title"},
    {"format", 0, OPTION_CHOICE, AT(format), FORMATS,
     "the format (default: the ending of -o, or text)"},
    {0},
};

// 0 if the path does not say.
static Format format_of_path(const char *path)
{
    static const char *const endings[] = {[FORMAT_TEXT] = ".txt", ".svg", ".png", ".pdf", ".gp"};
    if (!path || strcmp(path, "-") == 0)
        return FORMAT_TEXT;
    const char *ending = strrchr(path, '.');
    if (!ending)
        return 0;
    for (Format format = FORMAT_TEXT; format <= FORMAT_SCRIPT; format++)
        if (strcasecmp(ending, endings[format]) == 0)
            return format;
    return 0;
}

static bool choose_format(const PlotSettings *settings, const Invocation *invocation,
                          Format *format, Error *error)
{
    *format = settings->format ? (Format)settings->format : format_of_path(invocation->output_path);
    if (!*format)
        return fail_usage(error,
                          "-o must end in .svg, .png, .pdf or .txt, unless --format is given");
    bool binary = *format == FORMAT_PNG || *format == FORMAT_PDF;
    if (binary && output_is_terminal(invocation->output))
        return fail_usage(error, "a PNG or PDF cannot go to a terminal\nName a file with -o.");
    return true;
}

static bool check_options(const PlotSettings *settings, const Kind *kind, Error *error)
{
    if (settings->x && !kind->takes_x)
        return fail_usage(error, "-x is for scatter, fit, residuals, effect and track");
    if (settings->y && !kind->takes_y)
        return fail_usage(error, "-y is for scatter and fit");
    if (settings->score.by && !kind->takes_by)
        return fail_usage(error,
                          "--by is for scatter, fit, residuals, track, roc, pr and calibration");
    if (settings->tracks.count && kind->plot != plot_track)
        return fail_usage(error, "--track is for track");
    if (!isnan(settings->score.threshold) && kind->plot != plot_confusion)
        return fail_usage(error, "--threshold is for confusion");
    return true;
}

static bool run(void *context, const Invocation *invocation, Error *error)
{
    PlotSettings *settings = context;
    settings->score.context = &invocation->context;
    Strings operands = invocation->operands;
    int number = operands.count ? choice_number(KINDS, operands.items[0]) : 0;
    if (!number)
        return fail_usage(error, "say what to draw: " KINDS);
    const Kind *kind = &kinds[number - 1];
    Figure figure = {.width = 8, .height = 6};
    if (!check_options(settings, kind, error) ||
        !choose_format(settings, invocation, &figure.format, error))
        return false;
    if (settings->title)
        figure_set(&figure, "title", settings->title);
    Request request = {&figure, settings, {operands.items + 1, operands.count - 1}};
    bool ok = kind->plot(&request, error) && figure_draw(&figure, invocation->output, error);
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
    const Tool tool = {
        "rg-plot",
        KINDS " [FILE]...",
        "Draw a table, predictions, or the estimates of a model or of rg-summary --ratios.",
        "rg-predict dts.model wells.csv | rg-plot track -x DEPTH -o track.svg",
        groups,
        &settings,
        run,
        .most_used = "along|vertical|track|by|output"};
    return tool_main(&tool, argc, argv);
}
